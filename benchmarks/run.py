"""Run benchmarks and rewrite their sections of docs/benchmarks.md.

Each bench_NAME.py beside this file has `report() -> str`, which measures and returns Markdown.
"""

import argparse
import importlib
import os
import re
import sys
from pathlib import Path

from harness import ROOT, Unavailable

PAGE = ROOT / "docs" / "benchmarks.md"


def write_section(name: str, text: str) -> None:
    section = f"<!-- {name} -->\n{text.strip()}\n<!-- /{name} -->"
    page, found = re.subn(
        f"<!-- {name} -->.*<!-- /{name} -->", lambda _: section, PAGE.read_text(), flags=re.DOTALL
    )
    PAGE.write_text(page if found else f"{page}\n{section}\n")


def main() -> None:
    known = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--print", action="store_true", help="leave the page as it is")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"no benchmark {', '.join(unknown)}; choose from {', '.join(known)}")
    os.chdir(ROOT / "benchmarks")  # Child processes must not import the sources as the package.
    for name in arguments.names or known:
        try:
            text = importlib.import_module(f"bench_{name}").report()
        except Unavailable as reason:
            print(f"skipped {name}: {reason}", file=sys.stderr)
            continue
        print(text, flush=True)
        if not arguments.print:
            write_section(name, text)


if __name__ == "__main__":
    main()
