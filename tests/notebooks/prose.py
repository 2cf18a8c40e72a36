"""Tie what a lesson says to what it computes.

Each lesson has a file of the same name in `claims/`. It runs in the lesson's kernel after the last
cell, and sees the lesson's names, `np`, `pd`, `tutor` and three functions:

    says("raises VKO *by* {}, to {:.2f}", step.increase, step.level)   # results
    given("A p-value below 0.05")   # numbers that nothing computes, such as a definition's
    groups(labels)                  # "{A, B} and {C, D}"

A quotation must stand in the prose exactly once, and every numeral must belong to one. A field
takes a number (3 also matches "three"), a name, a list ("1, 2 and 4") or a truth ("yes", "no").

Where a lesson reuses a name, a line `# after: CODE` makes the lines below it run right after the
cell that holds CODE. Each such section starts afresh from the lesson's names.
"""

import json
import re
import traceback
from pathlib import Path
from string import Formatter

import nbformat
import numpy as np
import pandas as pd

import tutor

CLAIMS = Path(__file__).with_name("claims")
NUMERAL = re.compile(r"(?<![\w.])−?\d+(?:[.,]\d+)*")
NOT_RESULTS = re.compile(
    r"""
      ^(\#\ )?\d+\.\                            # the number of a title or of a list's item
    | \[\d\d\.\ .*?\]\(.*?\)                    # a link to a lesson
    | \b(lessons?|Figure|Table|Steps?)\ \d+(\ (to|and)\ \d+)?
    | \((19|20)\d\d\)                           # the year of a paper
    | In\ about\ \d+\ minutes
    | \^2                                       # a square in a formula
    | `[^`\n]*`                                 # code
    """,
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
IN_WORDS = {str(number): word for number, word in enumerate(WORDS.split())}


def written(value, spec=""):
    """A value as the prose writes it. Without `spec`, only rounding noise is dropped."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if np.iterable(value):
        *first, last = [written(item, spec) for item in value]
        return f"{', '.join(first)} and {last}" if first else last
    return format(value, spec or ".12g").replace("-", "−")


def groups(labels):
    clusters = labels.index.groupby(labels).values()
    return written(sorted("{" + ", ".join(sorted(units)) + "}" for units in clusters))


def run_section(source, filename, names):
    """In the kernel: print the claims, each as pieces of (text, whether it covers numerals)."""
    claims = []

    def says(quotation, *values):
        parts = list(Formatter().parse(quotation))
        fields = [spec for _, field, spec, _ in parts if field is not None]
        assert len(values) == len(fields), "Give one value for each {} of the quotation."
        filled = map(written, values, fields)
        pieces = []
        for text, field, _, _ in parts:
            pieces.append((text, False))
            if field is not None:
                pieces.append((next(filled), True))
        claims.append(pieces)

    def given(quotation):
        claims.append([(quotation, True)])

    tools = {"says": says, "given": given, "groups": groups, "np": np, "pd": pd, "tutor": tutor}
    try:
        exec(compile(source, filename, "exec"), names | tools)
    except Exception:
        # Raised in the kernel, the failing line would be lost among pages of coloured frames.
        traceback.print_exc()
    print(json.dumps(claims))


def add_claims(notebook, path):
    """Put each section of the claims in `path` into the notebook as a cell; return those cells."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    added, lines_above = [], 0
    for section in re.split(r"^(?=# after: )", path.read_text("utf-8"), flags=re.MULTILINE):
        place = code[-1:]
        if anchor := re.match(r"# after: (.*)", section):
            place = [cell for cell in code if anchor[1] in cell.source]
            assert len(place) == 1, f"{path.name}: `{anchor[0]}` must fit exactly one code cell."
        source = "\n" * lines_above + section
        lines_above += section.count("\n")
        call = f"['run_section']({source!r}, {str(path)!r}, globals())"
        added.append(nbformat.v4.new_code_cell(f"__import__('runpy').run_path({__file__!r}){call}"))
        notebook.cells.insert(notebook.cells.index(place[0]) + 1, added[-1])
    return added


def pattern_of(claim):
    """It finds the quotation, with a group for each piece that covers numerals."""

    def token_pattern(token):
        if token in IN_WORDS:
            return f"(?:{token}|{IN_WORDS[token]})"
        return r"\s+" if token.isspace() else re.escape(token)

    pattern = ""
    for text, covers in claim:
        piece = "".join(map(token_pattern, re.findall(r"\s+|\w+(?:\.\d+)?|.", text)))
        pattern += f"({piece})" if covers else piece
    # Neither end may lie inside a word or a number.
    edge = r"(?!(?<=[\w−])\w|(?<=\d)\.\d|(?<=\d\.)\d)"
    return re.compile(edge + pattern + edge, re.IGNORECASE)


def faults(prose, claims):
    """What is wrong with the prose or missing from its claims, one sentence for each fault."""
    found, covered = [], [match.span() for match in NOT_RESULTS.finditer(prose)]
    for claim in claims:
        matches = list(pattern_of(claim).finditer(prose))
        quotation = "".join(text for text, _ in claim)
        if not matches:
            found.append(f"The lesson should say “{quotation}”. Correct the prose or the claim.")
        if len(matches) > 1:
            found.append(f"“{quotation}” stands in {len(matches)} places. Quote more of it.")
        covered += [span for match in matches for span in match.regs[1:]]
    for numeral in NUMERAL.finditer(prose):
        start, end = numeral.span()
        if not any(left <= start and end <= right for left, right in covered):
            before = re.search(r"(\S+ ){0,3}\S*\Z", prose[:start].rpartition("\n")[2])[0]
            after = re.match(r"\S*( \S+){0,2}", prose[end:])[0]
            template = "{}".join(re.sub(r"[{}]", r"\g<0>\g<0>", side) for side in (before, after))
            found.append(
                f"Nothing computes {numeral[0]}. Add says({template!r}, EXPRESSION), "
                f"or given({before + numeral[0] + after!r}) if it is not a result."
            )
    return found
