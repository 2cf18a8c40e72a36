"""A lecturer's desk: files come in, she types into marks.xlsx, and she grades."""

import csv
from io import BytesIO

from openpyxl import load_workbook

from tests.exercises.filled_in import filled_notebook, save
from tutor.teaching.grading.run import grade

# All of week 1 but its written answer.
FULL = "13"


def read_csv(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def write_csv(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(
            file, list({h: 0 for row in rows for h in row}), delimiter=delimiter
        )
        writer.writeheader()
        writer.writerows(rows)
    return path


class Window:
    """marks.xlsx, open in a spreadsheet program. It does not notice changes to the file."""

    def __init__(self, path):
        self.path, self.book = path, load_workbook(BytesIO(path.read_bytes()))

    def cell(self, key, heading, sheet="marks"):
        cells = self.book[sheet]
        headings = [each.value for each in cells[1]]
        if heading not in headings:
            headings.append(cells.cell(1, len(headings) + 1, heading).value)
        (row,) = (row[0].row for row in cells.iter_rows() if str(row[0].value) == str(key))
        return cells.cell(row, headings.index(heading) + 1)

    def labels(self, sheet="marks"):
        return [row[0] for row in self.book[sheet].iter_rows(min_row=2, values_only=True)]

    def type(self, key, sheet="marks", **entries):
        for heading, value in entries.items():
            self.cell(key, heading.replace("_", " "), sheet).value = value
        return self.save()

    def save(self):
        self.book.save(self.path)
        return self


class Desk:
    def __init__(self, folder):
        self.folder, self.inbox, self.out = folder, folder / "in", folder / "out"
        self.inbox.mkdir()

    def hand_in(self, name, student, answers=None, week=1):
        return save(filled_notebook(week, student, answers), self.inbox / name)

    def grade(self, source=..., **options):
        """The lines of grades.csv, by student or, where there is none, by file."""
        self.book, self.notices = grade(
            self.inbox if source is ... else source, self.out, **options
        )
        lines = read_csv(self.out / "grades.csv")
        for line in lines:
            marks = [float(v) for h, v in line.items() if h[0] == "Q" and h[1:].isdigit() and v]
            assert float(line["total"] or 0) == round(sum(marks), 6)
        return {line["student"].lstrip("'") or line["file"]: line for line in lines}

    def open(self):
        return Window(self.out / "marks.xlsx")

    def say_whose(self, name, student):
        window = self.open()
        (number,) = (
            n for n in window.labels("files") if name in window.cell(n, "file", "files").value
        )
        window.type(number, "files", belongs_to=student)

    def edit_csv(self, key, encoding="utf-8", delimiter=",", **entries):
        """As a spreadsheet does it, which also rewrites IDs and times."""
        lines = read_csv(self.out / "grades.csv")
        for line in lines:
            edited = key in (line["student"].lstrip("'"), line["file"])
            line |= {"student": line["student"].lstrip("'0"), "last answer (UTC)": "1.1."}
            line |= entries if edited else {}
        write_csv(self.out / "grades.csv", lines[::-1], encoding, delimiter)

    def page(self, student):
        return (self.out / "feedback" / f"student-{student}.html").read_text("utf-8")

    def contents(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}
