"""Every question by name, for an assignment file or an exam."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from itertools import chain

from tutor._common.errors import InputError
from tutor.exercises.class_table import ClassTable
from tutor.exercises.course import HOMEWORK, LESSONS
from tutor.exercises.draw import Draw
from tutor.exercises.question import Builder, Question
from tutor.exercises.questions import linkage, table

TableBuilder = Callable[[Draw, ClassTable], Iterable[Question]]


def name_of(builder: Callable[..., object]) -> str:
    """Its file and its function, as in a .py assignment, and any setting: linkage.update_single."""
    if isinstance(builder, partial):
        return "_".join([name_of(builder.func), *map(str, builder.keywords.values())])
    return f"{builder.__module__.rpartition('.')[2]}.{builder.__name__}"


def _named(*builders: TableBuilder) -> dict[str, TableBuilder]:
    return {name_of(builder): builder for builder in builders}


# What a table asks when no questions are chosen. The order is part of every student's numbers.
TABLE_HOMEWORK = _named(
    table.largest_spread,
    table.standardise,
    table.nearest,
    table.ward_cut,
    table.best_of_starts,
    table.choose_k,
    table.describe_cluster,
    table.name_clusters,
)
TABLE_EXAM = _named(
    table.distance_by_hand, table.read_dendrogram, table.read_profiles, table.name_clusters
)
ON_A_TABLE = TABLE_HOMEWORK | TABLE_EXAM
OF_THE_COURSE: dict[str, Builder] = {
    name_of(builder): builder
    for builder in chain(*LESSONS.values(), *(week.builders for week in HOMEWORK.values()))
    # It would give some students single linkage and others complete. Each has its own name.
    if builder is not linkage.by_hand
}


def unknown_question(name: str) -> InputError:
    near = get_close_matches(name, [*OF_THE_COURSE, *ON_A_TABLE], n=1)
    guess = [f"Did you mean '{each}'?" for each in near]
    cure = "The command `tutor questions` lists them."
    return InputError(" ".join([f"There is no question '{name}'.", *guess, cure]))


def builder_named(name: str, source: ClassTable | None = None) -> Builder:
    if name in OF_THE_COURSE:
        return OF_THE_COURSE[name]
    if name not in ON_A_TABLE:
        raise unknown_question(name)
    if source is None:
        raise InputError(
            f"The question '{name}' is about a table of your own. Name both in a .toml file, "
            'which then has a line such as table = "soil.xlsx".'
        )
    return lambda draw: table.fairest(ON_A_TABLE[name](draw, source))
