import sys

import networkx
import pytest

from hillock.errors import InputError, ModelError
from hillock.serve import run_http, run_mcp, write_graph


def test_a_large_memory_gives_a_bounded_picture(memory, tmp_path):
    rows = "".join(f"Hub,holds,crate {n}\n" for n in range(400))
    (tmp_path / "crates.csv").write_text(f"subject,predicate,object\n{rows}")
    memory.import_file(tmp_path / "crates.csv")

    assert write_graph(memory, tmp_path / "hub.html", "hub") == 300
    assert '{"centre": "Hub", "more": true' in (tmp_path / "hub.html").read_text(encoding="utf-8")
    assert write_graph(memory, tmp_path / "all.graphml", limit=1000) == 400
    assert networkx.read_graphml(tmp_path / "all.graphml").out_degree("Hub") == 400


@pytest.mark.parametrize(("name", "remedy"), [("a.png", ".graphml"), ("no/a.html", "another path")])
def test_a_path_that_cannot_be_used_is_explained(memory, tmp_path, name, remedy):
    with pytest.raises(InputError, match=remedy):
        write_graph(memory, tmp_path / name)


def test_a_missing_extra_gives_its_install_command(memory, tmp_path, monkeypatch):
    for module, extra, run in (
        ("mcp", "mcp", run_mcp),
        ("fastapi", "serve", run_http),
        ("networkx", "graph", lambda memory: write_graph(memory, tmp_path / "a.graphml")),
    ):
        monkeypatch.setitem(sys.modules, module, None)
        with pytest.raises(ModelError, match=rf'pip install "\.\[{extra}\]"'):
            run(memory)


def test_the_file_is_for_its_owner_only_even_if_it_was_there(memory, tmp_path):
    (out := tmp_path / "graph.html").touch(0o644)
    write_graph(memory, out)
    assert out.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["graph.html", "link.html"])
def test_whoever_had_the_old_file_open_cannot_read_the_new_graph(memory, tmp_path, name):
    """Fails if the file is rewritten in place: chmod does not reach an open descriptor."""
    (out := tmp_path / "graph.html").write_text("old")
    (tmp_path / "link.html").symlink_to(out)
    with out.open() as earlier:
        write_graph(memory, tmp_path / name)
        assert earlier.read() == "old"
    assert "<script" in out.read_text(encoding="utf-8")
