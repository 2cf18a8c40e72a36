"""tutor key, and the guide to homework."""

import re
from pathlib import Path

from tutor.exercises.course import HOMEWORK

GUIDE = Path(__file__).parents[2] / "docs" / "homework.md"


def test_key_prints_a_students_answers(command):
    printed = command("key", "week3", "0071")
    for question in HOMEWORK["week3"].questions("71").values():
        assert all(line in printed for line in question.key())
    assert "VKO rises by" in command("key", "3", "71", "--working")


def test_the_guide_states_each_weeks_points_and_a_right_answer(capsys):
    guide = GUIDE.read_text("utf-8")
    for name, week in HOMEWORK.items():
        points = sum(question.points for question in week.questions().values())
        assert re.search(rf"^\| `{name}` .* {points} \|$", guide, re.MULTILINE)
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], {})
    assert "\nRight\n" in capsys.readouterr().out
