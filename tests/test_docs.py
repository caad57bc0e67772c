"""The docs' examples run, and their links lead somewhere."""

import doctest
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_python_example_runs():
    results = doctest.testfile(str(ROOT / "docs/architecture.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


def test_every_link_leads_to_a_file():
    for page in PAGES:
        targets = re.findall(r'(?:\]\(|src=")(?!https?:)([\w./-]+)', page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page.name


async def test_every_slash_command_is_in_the_docs(club):
    docs = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [command.qualified_name for command in club.env.bot.tree.walk_commands()]
    assert [
        it for it in names if f"`/{it}" not in docs and f"| `{it.removeprefix('gin-admin ')}" not in docs
    ] == []
