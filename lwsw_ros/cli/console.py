"""Writing to the terminal."""

import re
import sys
from collections.abc import Mapping, Sequence


def printable(text: str) -> str:
    """Names come from files, and must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def flag_of(parameter: str) -> str:
    return "--" + parameter.replace("_", "-")


def with_flags(text: str) -> str:
    """The core's messages name parameters, as `torque_topic`; here those are flags."""
    return re.sub(r"`([a-z_]+)`", lambda found: flag_of(found[1]), text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def complain(label: str, text: str) -> None:
    print(f"{label}: {printable(with_flags(text))}", file=sys.stderr)


def say_facts(facts: Mapping[str, str]) -> None:
    width = max(map(len, facts))
    for name, text in facts.items():
        say(f"  {name:{width}}  {text}")


def say_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> None:
    """The first columns are text, and the others figures."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = [
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        say("  " + "  ".join(padded).rstrip())
