"""First steps in Python and pandas."""

from tutor import datasets
from tutor.exercises.answers import Mistake, Names, Number, numbers
from tutor.exercises.draw import Draw
from tutor.exercises.question import Question, code
from tutor.exercises.questions.mistakes import SUM_FOR_MEAN, of_a_mean

MEANINGS = {
    "temp_pmin": "mean minimum temperature",
    "padavine": "yearly precipitation",
    "dni_sneg": "number of days with snow cover",
}
_LOAD = "table = datasets.stations()"


def calculator(draw: Draw) -> Question:
    june, july, august = draw.integers(3, 90, 170)
    total = june + july + august
    brackets = Mistake(
        "brackets missing", "Python divides before it adds, so only the last number was divided."
    )
    return Question(
        "Python as a calculator",
        [
            f"A rain gauge caught {june} mm in June, {july} mm in July and {august} mm in August. "
            "What is the mean for a month?",
            "Let Python work it out in a cell of your own, and give the result to two decimals.",
        ],
        Number(total / 3, {brackets: june + july + august / 3, SUM_FOR_MEAN: total}),
        [
            "Python writes addition as `+` and division as `/`.",
            "The mean of 4 and 10 is `(4 + 10) / 2`. The brackets make Python add first.",
        ],
        [code(f"answer = ({june} + {july} + {august}) / 3")],
        needs_computer=True,
    )


def shape(_: Draw) -> Question:
    n, m = datasets.stations().shape
    swapped = Mistake("units and variables swapped", "Units are the rows; variables the columns.")
    counted = Mistake("names counted", "The headings and the station names are labels, not data.")
    return Question(
        "Units and variables",
        f"Load the stations with `{_LOAD}`. How many units does the table hold, and how many "
        "variables?",
        numbers({"units": n, "variables": m}, {swapped: (m, n), counted: (n + 1, m + 1)}),
        ["Run `table.shape` in a cell of its own.", "It gives the rows first, then the columns."],
        [code(f"{_LOAD}\ntable.shape"), f"There are {n} rows, one for each station."],
        needs_computer=True,
    )


def one_value(draw: Draw) -> Question:
    table, station = datasets.stations(), draw.choice(["Lendava", "Postojna", "Tolmin", "Vojsko"])
    other = Mistake("another column", "That is this station's precipitation; snow is dni_sneg.")
    return Question(
        "Pick out one value",
        f"On how many days a year does {station} have snow cover? Let Python look it up.",
        Number(table.loc[station, "dni_sneg"], {other: table.loc[station, "padavine"]}),
        [
            "The column is called `dni_sneg`. `table.loc[row, column]` picks out one value.",
            'Names go in quotes: `table.loc["Bovec", "padavine"]` is the precipitation in Bovec.',
        ],
        [code(f'{_LOAD}\nanswer = table.loc["{station}", "dni_sneg"]')],
        needs_computer=True,
    )


def column_summary(draw: Draw) -> Question:
    table, name = datasets.stations(), draw.choice(["temp_pmin", "dni_sneg"])
    column = table[name]
    lowest = Mistake("lowest in place of highest", "That station is at the other end.")
    return Question(
        "Summarise a column",
        f"The column `{name}` holds the {MEANINGS[name]}. What is its mean over all stations, "
        "and which station has the highest value?",
        {
            "mean": Number(column.mean(), of_a_mean(column)),
            "station": Names(column.idxmax(), {lowest: column.idxmin()}, among=table.index),
        },
        [
            f'`table["{name}"]` is the column. Put `.mean()` after it.',
            "`.sort_values()` after a column sorts it, with the highest value last.",
        ],
        [code(f'table["{name}"].mean()\ntable["{name}"].sort_values()')],
        needs_computer=True,
    )
