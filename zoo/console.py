"""What the commands share: results on standard output, progress and errors on standard error."""

import sys
from typing import Any

import typer
from rich.console import Console, JustifyMethod
from rich.progress import MofNCompleteColumn, Progress, TextColumn
from rich.table import Table

from zoo.errors import UsageError, ZooError

errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def application(help_text: str) -> typer.Typer:
    return typer.Typer(help=help_text, add_completion=False, pretty_exceptions_enable=False)


def run(app: typer.Typer) -> None:
    """Exit with 0 for success, 1 where some work failed, and 2 for a wrong call."""
    try:
        app()
    except (ZooError, OSError) as error:
        errors.print(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def progress_bar() -> Progress:
    _, *columns = Progress.get_default_columns()
    return Progress(
        TextColumn("{task.description}", markup=False),
        *columns,
        MofNCompleteColumn(),
        console=errors,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not errors.is_terminal,
    )


def print_table(rows: list[dict[str, Any]], numeric: tuple[str, ...] = ()) -> None:
    table = Table(box=None, pad_edge=False)
    for number, heading in enumerate(rows[0]):
        justify: JustifyMethod = "right" if heading in numeric else "left"
        table.add_column(heading, justify=justify, no_wrap=number == 0 or heading in numeric)
    for row in rows:
        table.add_row(*map(str, row.values()))
    width = None if sys.stdout.isatty() else 240
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)
