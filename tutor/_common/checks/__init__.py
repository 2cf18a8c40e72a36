"""The one place where input is checked. Every public function passes its arguments through here."""

from tutor._common.checks.arguments import as_choice as as_choice
from tutor._common.checks.arguments import as_count as as_count
from tutor._common.checks.arguments import as_generator as as_generator
from tutor._common.checks.arguments import as_instance as as_instance
from tutor._common.checks.arguments import as_k as as_k
from tutor._common.checks.arguments import as_k_range as as_k_range
from tutor._common.checks.arguments import as_list as as_list
from tutor._common.checks.arguments import as_weights as as_weights
from tutor._common.checks.arguments import describe_value as describe_value
from tutor._common.checks.arguments import position_of as position_of
from tutor._common.checks.labels import as_codes as as_codes
from tutor._common.checks.labels import as_labels as as_labels
from tutor._common.checks.tables import as_cells as as_cells
from tutor._common.checks.tables import as_frame as as_frame
from tutor._common.checks.tables import as_new_units as as_new_units
from tutor._common.checks.tables import as_numbers as as_numbers
from tutor._common.checks.tables import as_numbers_with_gaps as as_numbers_with_gaps
from tutor._common.checks.tables import as_table as as_table
from tutor._common.checks.tables import is_measured as is_measured
from tutor._common.checks.tables import is_spoilt as is_spoilt
from tutor._common.checks.tables import refuse_cell as refuse_cell
from tutor._common.checks.tables import refuse_distance_matrix as refuse_distance_matrix
from tutor._common.checks.tables import refuse_negatives as refuse_negatives
from tutor._common.checks.tables import words_in as words_in
