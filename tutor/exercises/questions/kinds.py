"""Questions that are answered by a choice, or in sentences."""

from tutor.exercises.answers import Choice, Mistake, Written
from tutor.exercises.blocks import Text
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question


def choice_question(
    draw: Draw, title: str, text: Text, right: str, wrong: dict[str, Mistake], hint: str, why: Text
) -> Question:
    """The right option shuffled among wrong ones, each with the mistake that it stands for."""
    options = draw.sample([right, *wrong], len(wrong) + 1)
    slips = {mistake: option for option, mistake in wrong.items()}
    return Question(title, text, Choice(right, slips, options=options), [hint], why)


def written_question(title: str, text: Text, rubric: list[str], model_answer: str) -> Question:
    return Question(title, text, Written(rubric), working=model_answer)
