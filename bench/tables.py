"""Tables as CSV and Markdown, in which a user's text stays text."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from zoo import files


def figure(value: float | None, form: str, prefix: str = "") -> str:
    """A number, or nothing where there is none."""
    return "" if value is None or pd.isna(value) else prefix + format(value, form)


def csv(table: pd.DataFrame) -> str:
    def inert(cell: Any) -> Any:
        # A spreadsheet runs a cell that starts so as a formula.
        return (
            f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell
        )

    text: str = table.map(inert).to_csv(index=False, float_format="%.6g", lineterminator="\n")
    return text


def write_csv(table: pd.DataFrame, path: Path) -> None:
    files.write_text(path, csv(table))


def markdown(table: pd.DataFrame) -> str:
    cells = table.fillna("").map(str)
    numeric = [
        all(re.fullmatch(r"([\d.,]+\S*( .*)?)?", cell) for cell in cells[name]) for name in cells
    ]
    text: str = cells.map(escaped).to_markdown(
        index=False,
        disable_numparse=True,
        colalign=["right" if right else "left" for right in numeric] if len(cells) else None,
    )
    # Without padding, a changed figure changes one line.
    heading, rule, *rows = re.sub(" +", " ", text).splitlines()
    return "\n".join([heading, re.sub("-+", "---", rule), *rows])


def escaped(text: str) -> str:
    """An underscore within a word is no markup, so names stay readable."""
    special = r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])"
    text = re.sub(special, r"\\\g<0>", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;")
