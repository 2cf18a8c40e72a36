"""Whatever happens, in whatever order, no entry is lost or moved and no student sees another's."""

import errno
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.teaching.desk import Desk

STUDENTS = ["71230001", "71230002", "71230003"]
students, headings = st.sampled_from(STUDENTS), st.sampled_from(["Q1", "Q6", "comment", "own"])


class Marking(RuleBasedStateMachine):
    """`entries` is what she last typed in each cell and a run has had the chance to read."""

    @initialize()
    def hand_in_and_grade(self):
        self.scratch = TemporaryDirectory()
        self.desk, self.serial = Desk(Path(self.scratch.name)), count(1)
        self.paths, self.graded, self.entries, self.is_unread = {}, set(), {}, False
        self.backups = []
        self.resubmit(STUDENTS[0])
        self.grade_all()
        self.windows = [self.desk.open()]

    def teardown(self):
        self.grade_all()
        self.scratch.cleanup()

    @rule(student=students)
    def resubmit(self, student):
        name = self.paths[student].name if student in self.paths else f"{next(self.serial)}.ipynb"
        words = f"Words of {student}, version {next(self.serial)}."
        self.paths[student] = self.desk.hand_in(name, student, {6: words})

    @rule(first=students, second=students)
    def swap_names(self, first, second):
        if first in self.paths and second in self.paths:
            a, b = self.paths[first], self.paths[second]
            contents = a.read_bytes(), b.read_bytes()
            b.write_bytes(contents[0])
            a.write_bytes(contents[1])
            self.paths |= {first: b, second: a}

    @rule()
    def grade_all(self):
        self.graded |= set(self.paths)
        self.check(self.desk.grade())

    @rule(student=students)
    def grade_one(self, student):
        self.graded |= {student} & set(self.paths)
        self.check(self.desk.grade(self.paths.get(student)))

    @rule(writes=st.integers(0, 5))
    def interrupt_a_run(self, writes):
        outcomes = [None] * writes + [OSError(errno.ENOSPC, "No space left on device")]
        with patch.object(os, "fsync", side_effect=outcomes), suppress(OSError):
            self.desk.grade()

    @rule(student=students, heading=headings, clear=st.booleans())
    def type_in_a_fresh_window(self, student, heading, clear):
        if clear and self.is_unread:  # She can only empty a cell that she sees.
            self.grade_all()
        self.windows.append(self.desk.open())
        self.type(self.windows[-1], student, heading, clear)

    @rule(student=students, heading=headings, which=st.integers(0, 9))
    def type_in_an_old_window(self, student, heading, which):
        self.type(self.old_window(which), student, heading, clear=False)

    @rule(which=st.integers(0, 9))
    def restore_a_backup(self, which):
        self.old_window(0)
        (self.desk.out / "marks.xlsx").write_bytes(self.backups[which % len(self.backups)])
        self.is_unread = True

    @rule(which=st.integers(0, 9))
    def save_an_old_window(self, which):
        self.old_window(which).save()
        self.is_unread = True

    def old_window(self, which):
        # What is overwritten before any run has read it is beyond anyone's help.
        if self.is_unread:
            self.grade_all()
        return self.windows[which % len(self.windows)]

    def type(self, window, student, heading, clear):
        if student in window.labels():
            serial = next(self.serial)
            value = serial / 100 if heading[0] == "Q" else f"Note {serial} for {student}."
            self.entries[student, heading] = None if clear else value
            window.type(student, **{heading: self.entries[student, heading]})
        window.save()
        self.is_unread = True

    def check(self, rows):
        self.is_unread, window = False, self.desk.open()
        self.backups.append((self.desk.out / "marks.xlsx").read_bytes())
        assert self.graded <= set(rows) == set(window.labels())
        for student in rows:
            for heading in ("Q1", "Q6", "comment", "own"):
                expected = self.entries.get((student, heading))
                found = window.cell(student, heading).value
                if found != expected:  # Two windows disagree, and she is asked.
                    assert str(expected or found) in window.cell(student, "to settle").value
                    assert "to settle" in rows[student]["flags"]
                    self.entries[student, heading] = expected = found
                assert rows[student].get(heading, "") == str(
                    expected or ("3" if heading == "Q1" else "")
                )
            page = self.desk.page(student)
            assert [other for other in STUDENTS if other in page] == [student]
            assert rows[student]["comment"] in page


TestMarking = Marking.TestCase
TestMarking.settings = settings(max_examples=15, stateful_step_count=20, phases=[Phase.generate])
