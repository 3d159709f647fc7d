"""The docs' examples run, their links lead somewhere, and their generated parts are current."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def code(page):
    return "\n".join(
        re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    )


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", list(filter(code, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    if "rclpy" in code(page):
        import ros_world  # noqa: F401 - keeps ROS on loopback, or skips without it
    if "estimators" in code(page):
        pytest.importorskip("sklearn", "1.6")
    run = subprocess.run([sys.executable, "-c", code(page)], cwd=tmp_path, timeout=300)
    assert run.returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), (file, anchor)


def test_generated_parts_are_current():
    generated = runpy.run_path(str(ROOT / "docs" / "generate.py"))["generated"]
    stale = [page.name for page in PAGES if generated(page.read_text()) != page.read_text()]
    assert not stale, "run `make docs`"
