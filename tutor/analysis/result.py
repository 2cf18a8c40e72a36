"""An analysis as its user meets it: what it prints, and the files that it writes."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from tutor._common.errors import listing
from tutor._common.files import path_ending_in, save_new
from tutor._common.notation import counted
from tutor._common.printout import Block, Printable, Sentence
from tutor.analysis.steps import COMMON, FILL, KEEP, LEAVE_OUT, MOST_FOR_PAM, FiveSteps
from tutor.io.writing import table_bytes


class Analysis(FiveSteps, Printable):
    """A table taken through the five steps. Made by `analyze`, and by the explorer.

    Attributes
    ----------
    x, z, d, tree
        The units and variables that were used; the same after logarithms and normalisation;
        their distances; and the tree, or None if the method has none.
    options, chosen
        For each step that applies, what suits the table and what was taken.
    skewed, logarithms
        The variables that logarithms would help, and the formula for each that got them.
    """

    @property
    def notes(self) -> list[str]:
        """What was done to the table that the reader might not expect, and what to consider."""
        notes = []
        if self.source.repeated:
            notes.append(f"Units that share a name are numbered: {listing(self.source.repeated)}.")
        notes += [f"Not used ({why}): {listing(names)}." for why, names in self.set_aside.items()]
        if kept := self.kept_back:
            notes.append(f"Kept back, to check the clusters with: {listing(kept)}.")
        if self.scale == "mixed":
            notes.append("Gower's distance weighs all variables alike, and needs no normalising.")
        notes += self._notes_on_gaps()
        if self.logarithms:
            taken = (f"{formula} of '{name}'" for name, formula in self.logarithms.items())
            notes.append(f"Logarithms: {', '.join(taken)}.")
        if skewed := [name for name in self.skewed if name not in self.logarithms]:
            notes.append(
                f"Skewed: {listing(skewed)}. A few large values may decide the clusters; "
                "try logarithms."
            )
        if len(self.x) > MOST_FOR_PAM:
            notes.append(f"Above {counted(MOST_FOR_PAM, 'unit')}, call tutor.pam yourself.")
        return notes

    def _notes_on_gaps(self) -> Iterator[str]:
        cure, found = self.chosen.get("missing"), counted(self.gaps, "missing value")
        lost, names = counted(len(self.incomplete), "unit"), listing(self.incomplete)
        if cure == LEAVE_OUT:
            yield f"{found}: left out {lost} ({names})."
        elif cure == FILL:
            yield f"{found}: filled with the median."
        elif cure == KEEP:
            yield f"{found}: each pair uses what both units have."
            if self.incomplete:
                yield f"No values: left out {lost} ({names})."

    def blocks(self) -> list[Block]:
        sizes = ", ".join(map(str, self.labels.value_counts().sort_index()))
        steps = {step: self.chosen[step] for step in COMMON if step in self.chosen}
        choices = {"variables": listing(self.x.columns, 12)} | steps
        return [
            Sentence(
                f"{counted(len(self.x), 'unit')} in {self.k} clusters of sizes {sizes}.", True
            ),
            *(Sentence(f"{step}: {choice}") for step, choice in choices.items()),
            *map(Sentence, self.notes),
        ]

    def report(self, path: str | PathLike[str] | None = None, *, title: str | None = None) -> Path:
        """Write the methods, results, figures, references and script as one web page.

        A file that exists is never replaced: the new one gets a number, and its name is printed.
        """
        return _announced(self.write_report(path, title))

    def write_report(self, path: str | PathLike[str] | None, title: str | None = None) -> Path:
        """`report`, without a word."""
        from tutor.analysis.report import page  # It loads matplotlib.

        target = path_ending_in([".html"], path or self._name_for("report.html"))
        return save_new(target, page(self, title).encode())

    def save(self, path: str | PathLike[str] | None = None) -> Path:
        """Write the whole table with a column of clusters, which is empty for a unit left out.

        As with `report`, a file that exists is never replaced.
        """
        target = path_ending_in([".xlsx", ".csv"], path or self._name_for("clusters.xlsx"))
        heading = "cluster"
        while heading in self.source.table:
            heading = f"new {heading}"
        table = self.source.table.assign(**{heading: self.labels.astype("Int64")})
        return _announced(save_new(target, table_bytes(table, target.suffix)))

    def _name_for(self, result: str) -> str:
        return f"{self.source.file.stem}_{result}" if self.source.file else result


def _announced(path: Path) -> Path:
    print(f"Saved as '{path}'.")
    return path
