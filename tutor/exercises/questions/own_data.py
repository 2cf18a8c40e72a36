"""From a spreadsheet to a written result."""

import pandas as pd

from tutor import normalize
from tutor.exercises.answers import Clusters, Mistake, Number
from tutor.exercises.blocks import Code
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions.kinds import choice_question, written_question
from tutor.exercises.questions.mistakes import NOT_STANDARDISED
from tutor.exercises.questions.points import tree_of


def _fields(draw: Draw) -> pd.DataFrame:
    """Nine fields of three kinds, in which the area is large and says nothing."""
    # In edition 1 the soils are so far apart that the area seldom does any harm.
    acidity = (50, 72, 62) if draw.edition == 1 else (50, 62, 72)
    kinds = draw.sample([*zip(acidity, (20, 22, 55), strict=True)] * 3, 9)
    rows = []
    for ph, humus in kinds:
        tenths = ph + draw.integer(-2, 2), humus + draw.integer(-3, 3)
        rows.append([tenths[0] / 10, tenths[1] / 10, draw.integer(400, 990)])
    return pd.DataFrame(rows, pd.Index(list("ABCDEFGHI"), name="field"), ["pH", "humus", "area"])


def _file(table: pd.DataFrame, title: str = "") -> Code:
    rows = table.to_csv(sep=";", decimal=",", na_rep="-", float_format="%g", lineterminator="\n")
    return code(f'file = b"""{title}{rows}"""')


def read_file(draw: Draw) -> Question:
    table = _fields(draw).iloc[:5].copy()
    table.loc[draw.choice(table.index), "humus"] = None
    humus = table["humus"]
    overlooked = Mistake("missing value overlooked", "A dash is not a number.")
    zero = Mistake("missing taken for zero", "Unknown is not 0.")
    return Question(
        "Read a spreadsheet's file",
        [
            "This is a small CSV file as a spreadsheet in Slovenia or Poland saves it. Copy it "
            "into a cell and read it with `tutor.read_table(file)`. How many units have no missing "
            "value, and what is the mean of the known humus values?",
            _file(table, "Soil survey;;;\n"),
        ],
        {
            "complete units": Number(len(table.dropna()), {overlooked: len(table)}),
            "mean humus": Number(humus.mean(), {zero: humus.fillna(0).mean()}),
        },
        ["`table.dropna()` keeps the complete rows, and `.mean()` skips missing values."],
        [code('table = tutor.read_table(file)\nlen(table.dropna()), table["humus"].mean()')],
    )


def missing_values(draw: Draw) -> Question:
    n, gaps = draw.integer(50, 60), draw.integer(36, 42)
    dropped = Mistake("most units dropped", "Count the farms that would remain.")
    zero = Mistake("missing taken for zero", "Those farms would cluster by their silence.")
    return choice_question(
        draw,
        "What to do with gaps",
        f"Your table has {n} farms and 8 variables. One of them, a minor one, is missing "
        f"for {gaps} farms; the rest is complete. What is the soundest course?",
        "Leave out that variable, and say so in the report.",
        {
            "Leave out every farm with a gap.": dropped,
            "Fill the gaps with 0.": zero,
            "Fill the gaps with the mean.": Mistake(
                "most values invented", "That can serve for a few gaps, not for most of a column."
            ),
        },
        "Which choice loses the least, and invents nothing?",
        f"Dropping rows would leave {n - gaps} farms. Dropping the column keeps all {n}.",
    )


def five_steps(draw: Draw) -> Question:
    table = _fields(draw)
    labels = tree_of(normalize(table[["pH", "humus"]]), "ward").cut(3)
    kept = Mistake("irrelevant variable kept", "Choose the variables that bear on the question.")
    slips = {
        NOT_STANDARDISED: tree_of(table, "ward").cut(3),
        kept: tree_of(normalize(table), "ward").cut(3),
    }
    return Question(
        "All five steps",
        [
            "A farmer wants these fields in three groups of similar soil. Humus is in per cent and "
            "area in ares. Choose the variables, scale them, and apply Ward's method.",
            _file(table),
        ],
        Clusters(labels, slips),
        ["Does the size of a field say anything about its soil?"],
        [
            code(
                'z = tutor.normalize(tutor.read_table(file)[["pH", "humus"]])\n'
                'answer = tutor.agglomerate(tutor.distances(z), "ward").cut(3)'
            ),
            "The area says nothing about the soil, so it is left out.",
        ],
    )


def report(_: Draw) -> Question:
    return written_question(
        "Write the methods paragraph",
        'A report says only: "Cluster analysis showed that there are three types of field." '
        "Rewrite it, in four or five sentences, so that a reader could repeat and judge the "
        "analysis. Use an analysis of your own, or make up the details.",
        [
            "States the units, the variables and what was done about missing values.",
            "States the normalisation, the distance and the method.",
            "Says how the number of clusters was chosen.",
            "Says how the result was checked, and claims no more than that shows.",
        ],
        "For example: Nine fields were described by soil pH and humus content; no value was "
        "missing. Both variables were standardised and clustered by Ward's method on squared "
        "Euclidean distances. We cut at three clusters, where the silhouette was highest. "
        "k-means gave the same groups, but with so few fields they describe this farm only.",
    )
