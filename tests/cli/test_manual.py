"""The README and docs/commands.md say what the program does."""

import re
import shutil
from pathlib import Path

import click
import pytest

from hillock.cli.app import cli
from hillock.cli.repl.table import COMMANDS
from hillock.results import REFUSAL

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
README = (ROOT / "README.md").read_text(encoding="utf-8")


def flags(command):
    return {param.opts[0] for param in command.params if isinstance(param, click.Option)}


def test_the_page_gives_exactly_the_commands_and_their_options():
    headings = re.findall(r"^### `hillock (\S+)(.*)`$", PAGE, re.M)

    documented = {name: set(re.findall(r"--[\w-]+", usage)) for name, usage in headings}

    assert documented == {name: flags(command) for name, command in cli.commands.items()}


def test_the_page_gives_exactly_the_settings_and_their_variables():
    documented = dict(re.findall(r"^\| `(--[\w-]+)[^|]*\| (?:`(\w+)`)?", PAGE, re.M))

    assert documented == {param.opts[0]: param.envvar or "" for param in cli.params}


def test_the_page_gives_exactly_the_repls_commands():
    documented = re.findall(r"^\| `(/.*?)` \|", PAGE.replace(r"\|", "|"), re.M)

    assert documented == [command.usage for command in COMMANDS.values()]


def test_the_page_names_every_field_of_an_answer(hillock):
    (reply,) = hillock("ask", "--json", "Who is Ines?").rows

    assert [field for field in reply if f"`{field}`" not in PAGE] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files_that_exist(page):
    links = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8"))

    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readmes_transcript_is_what_the_repl_prints(repl, tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    transcript = re.search(r"```text\n(hillock> .*?)```", README, re.S)[1]
    typed = re.findall(r"^hillock> (.*)$", transcript, re.M)
    shown = re.sub(r"^hillock> .*\n", "", transcript, flags=re.M)

    def undated(text):
        return re.sub(r"\d{4}-\d\d-\d\d|[A-Z]\w\w \d\d? [A-Z]\w+ \d{4}", "DAY", text)

    assert undated(repl(*typed).out) == undated(shown)
    assert all(
        part in shown
        for part in ("(told on", ".md:", REFUSAL, "Replaced:", "the sum of", "Planned:")
    )


def test_the_readmes_python_runs(tmp_path):
    exec(re.search(r"```python\n(.*?)```", README, re.S)[1], {})

    assert (tmp_path / "notes.db").exists()
