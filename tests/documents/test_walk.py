import os

import pytest

from hillock import documents
from hillock.documents.walk import find_files
from hillock.errors import InputError


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("a.md", "b [1].txt", "photo.png", "~$a.docx", ".git/c.txt", "deep/d.txt"):
        path = tmp_path / "notes" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (tmp_path / "outside.txt").touch()
    (tmp_path / "notes/deep/loop").symlink_to(tmp_path / "notes")
    (tmp_path / "notes/deep/up").symlink_to(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def readable(*given):
    return [found.path.name for found in find_files(given) if not found.skipped]


def test_hidden_folders_and_link_loops_are_passed_over(home):
    assert readable("notes") == ["a.md", "b [1].txt", "d.txt"]
    assert {found.root for found in find_files(["notes"])} == {home / "notes"}


def test_globs_and_home_are_expanded_and_each_file_comes_once(home):
    assert readable("~/notes/**/*.txt", "notes/deep/d.txt") == ["b [1].txt", "d.txt"]


def test_a_file_that_is_named_is_taken_as_it_is(home):
    assert readable("notes/b [1].txt", "notes/.git/c.txt") == ["b [1].txt", "c.txt"]


def test_another_kind_of_file_fails_only_when_it_is_named(home):
    (met,) = (found for found in find_files(["notes"]) if found.skipped)
    (named,) = find_files(["notes/photo.png"])
    assert ".png files are not supported" in met.skipped
    assert (met.failed, named.failed) == (False, True)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone.txt", "no such file"),
        ("*.pdf", "nothing matches"),
        ("pipe.txt", "not a regular file"),
        ("self.txt", "leads nowhere"),
    ],
)
def test_what_cannot_be_read_is_reported_with_its_cause(home, name, cause):
    os.mkfifo("pipe.txt")
    (home / "self.txt").symlink_to("self.txt")
    (found,) = find_files([name])
    assert found.failed and cause in found.skipped


def test_a_file_over_the_limit_is_refused(home):
    os.truncate("outside.txt", 200_000_001)
    with pytest.raises(InputError, match="over the limit of 200 MB"):
        documents.read("outside.txt")
