"""The one place where input is checked. Every public function passes its arguments through here."""

from tutor._common.checks.arguments import (
    as_choice,
    as_count,
    as_generator,
    as_instance,
    as_k,
    as_k_range,
    as_list,
    as_weights,
    describe_value,
    position_of,
)
from tutor._common.checks.labels import as_codes, as_labels
from tutor._common.checks.tables import (
    as_cells,
    as_frame,
    as_new_units,
    as_numbers,
    as_numbers_with_gaps,
    as_table,
    is_measured,
    refuse_cell,
    refuse_distance_matrix,
    refuse_negatives,
)

__all__ = [
    "as_cells",
    "as_choice",
    "as_codes",
    "as_count",
    "as_frame",
    "as_generator",
    "as_instance",
    "as_k",
    "as_k_range",
    "as_labels",
    "as_list",
    "as_new_units",
    "as_numbers",
    "as_numbers_with_gaps",
    "as_table",
    "as_weights",
    "describe_value",
    "is_measured",
    "position_of",
    "refuse_cell",
    "refuse_distance_matrix",
    "refuse_negatives",
]
