"""Fill the parts of the docs that derive from declarations, between their markers."""

import re
from collections.abc import Sequence
from pathlib import Path

from lwsw_ros.models.parameters import Parameter, declared
from lwsw_ros.nodes import declarations

DOCS = Path(__file__).resolve().parent


def parameter_table(parameters: Sequence[Parameter]) -> str:
    lines = ["| Name | Default | Values | Meaning |", "| --- | --- | --- | --- |"]
    for p in parameters:
        default = str(p.default).lower() if p.item_type is bool else repr(p.default)
        lines.append(f"| `{p.name}` | `{default}` | {p.valid_values} | {p.description} |")
    return "\n".join(lines)


def part(name: str) -> str:
    """`name` is an interface's file, a node's declarations, or a group of the core's."""
    if "/" in name:
        return f"```\n{(DOCS.parent / name).read_text()}```"
    return parameter_table(getattr(declarations, name) if name.isupper() else declared(name))


def generated(page: str) -> str:
    return re.sub(
        r"(<!-- generated (\S+) -->\n).*?(<!-- /generated -->)",
        lambda match: f"{match[1]}{part(match[2])}\n{match[3]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(generated(path.read_text()))
