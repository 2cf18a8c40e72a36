"""Filled-in homework without a kernel, for tests and benchmarks."""

import json
from functools import partial

from tutor.exercises import Draw
from tutor.exercises.lookup import find_assignment
from tutor.exercises.plain import plain
from tutor.exercises.records import OPENING, Record, attachment
from tutor.teaching.handout import blank_notebook

ESSAY = "The variable with the largest numbers decides, unless every variable is scaled first."


def _combined(results):
    return plain(results.get("", results))


def right_answer(question):
    """The key, as it would be recorded."""
    if question.rubric:
        return ESSAY
    return _combined({name: part.key for name, part in question.parts.items()})


def slip_of(part, mistake):
    """What a usual mistake gives for one part; the key where it makes no difference."""
    result = part.mistakes.get(mistake, part.key)
    return result() if callable(result) else result


def mistaken_answer(question, mistake):
    """The answer of a student who makes one usual mistake throughout."""
    return _combined({n: slip_of(part, mistake) for n, part in question.parts.items()})


def usual_mistakes(question):
    return list(dict.fromkeys(m for part in question.parts.values() for m in part.mistakes))


def output_with(*records):
    data = {"text/plain": "Recorded"} | attachment(records)
    return {"output_type": "display_data", "metadata": {}, "data": data}


def filled_notebook(week, student, answers=None):
    """A saved notebook with a cell for each answer, all right but for those in `answers`."""
    assignment = find_assignment(week)
    notebook = json.loads(json.dumps(blank_notebook(assignment, assignment.name)))
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    record_of = partial(Record, assignment.identity, student, edition=assignment.edition)
    cells["student"]["outputs"] = [output_with(record_of(OPENING))]
    for number, question in assignment.questions(student).items():
        answer = (answers or {}).get(number, right_answer(question))
        record = record_of(number, answer)
        shown = {"text/html": "".join(block.text() for block in question.statement())}
        cells[f"question-{number}"]["outputs"] = [output_with() | {"data": shown}]
        if not question.function:
            cells[f"answer-{number}"] = cells[f"question-{number}"] | {"id": f"answer-{number}"}
            notebook["cells"].append(cells[f"answer-{number}"])
        cells[f"answer-{number}"]["outputs"] = [output_with(record)]
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, indent=1), "utf-8")
    return path


def write_class(folder, count, week="week1"):
    """`count` submissions, in which about a third of the answers hold a usual mistake."""
    paths = []
    for student in map(str, range(71230001, 71230001 + count)):
        draw, answers = Draw("class", student), {}
        for number, question in find_assignment(week).questions(student).items():
            if (mistakes := usual_mistakes(question)) and draw.integer(1, 3) == 1:
                answers[number] = mistaken_answer(question, draw.choice(mistakes))
        paths.append(save(filled_notebook(week, student, answers), folder / f"{student}.ipynb"))
    return paths
