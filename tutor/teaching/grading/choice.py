"""Which assignment a class is graded with."""

from collections import Counter
from pathlib import Path

from tutor._common.errors import InputError
from tutor.exercises.assignment import Assignment, name_in
from tutor.exercises.chosen import Chosen
from tutor.exercises.course import HOMEWORK
from tutor.exercises.lookup import find_assignment
from tutor.teaching.grading.ledger import Ledger
from tutor.teaching.grading.submissions import Submission


def _commonest(handed_in: Counter[str]) -> str:
    if not handed_in:
        raise InputError(
            "No file says which assignment it is for; name it, as in --assignment week1."
        )
    (name, count), *others = handed_in.most_common()
    if others and others[0][1] == count:
        raise InputError(
            f"As many files are for {name} as for {others[0][0]}; say which to grade, "
            f"as in --assignment {name}."
        )
    return name


def _by_default(ledger: Ledger, handed_in: Counter[str]) -> str:
    """A name in a submission never causes a file to be read, and only --assignment runs one."""
    if ledger.source:
        if not Path(ledger.source).is_file():
            raise InputError(
                f"This class was graded with '{ledger.source}', which is no longer there; "
                "say where it is now with --assignment."
            )
        return ledger.source
    if (name := ledger.assignment or _commonest(handed_in)) not in HOMEWORK:
        raise InputError(
            f"This is {name_in(name)!r}, which is not one of the course's weeks; "
            "give its spreadsheet, .toml or .py file with --assignment."
        )
    return name


def _check_is_as_handed_out(assignment: Chosen, source: Path, answered: list[str]) -> None:
    """`answered` are the identities of what the class has worked on."""
    for identity in answered if assignment.identity not in answered else []:
        if (name := name_in(identity)) == assignment.name:
            raise InputError(
                f"'{source.name}' has changed since it was handed out, in its table or its "
                "questions, so the keys would be wrong. Grade with the copy that students got, "
                f"as in --assignment class/{next(iter(assignment.files()))}."
            )
        if identity.endswith(f".{assignment.fingerprint}"):
            raise InputError(
                f"'{source.name}' had another name when it was handed out, and the students' "
                f"numbers depend on that; name it {name}{source.suffix} again."
            )


def choose(given: object, ledger: Ledger, files: list[Submission], out: Path) -> Assignment:
    """The `given` one, or the folder's, or the one that most files are for. The ledger keeps it."""
    handed_in = Counter(name for each in files for name in {r.assignment for r in each.records})
    source = _by_default(ledger, handed_in) if given is None else given
    assignment = find_assignment(source)
    if isinstance(assignment, Chosen):
        answered = [ledger.assignment] if ledger.assignment else sorted(handed_in)
        _check_is_as_handed_out(assignment, Path(str(source)), answered)
        ledger.source = str(Path(str(source)).resolve())
    is_another_download = (
        len(files) > 1
        and all(each.records for each in files)
        and not handed_in[assignment.identity]
    )
    if ledger.assignment and (ledger.assignment != assignment.identity or is_another_download):
        raise InputError(
            f"'{out}' holds the grades for {name_in(ledger.assignment)}; choose another --out."
        )
    ledger.assignment = assignment.identity
    return assignment
