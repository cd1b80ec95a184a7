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


@pytest.mark.parametrize("name", ["graph.html", "graph.graphml"])
def test_its_own_output_is_replaced_by_a_new_file_for_its_owner_only(memory, tmp_path, name):
    """Fails if the file is rewritten in place: chmod does not reach an open descriptor."""
    write_graph(memory, out := tmp_path / name)
    out.chmod(0o644)
    memory.tell("Ines lives in Porto.")
    with out.open() as earlier:
        write_graph(memory, out)
        assert "Porto" not in earlier.read()
    assert "Porto" in out.read_text(encoding="utf-8")
    assert out.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["thesis.html", "link.html", "dangling.html"])
def test_any_other_file_or_a_link_is_left_alone(memory, tmp_path, name):
    (tmp_path / "thesis.html").write_text("years of work")
    write_graph(memory, tmp_path / "own.html")
    (tmp_path / "link.html").symlink_to(tmp_path / "own.html")
    (tmp_path / "dangling.html").symlink_to(tmp_path / "absent.html")

    with pytest.raises(InputError, match="Choose another path"):
        write_graph(memory, tmp_path / name)

    assert (tmp_path / "thesis.html").read_text() == "years of work"
    assert (tmp_path / "link.html").is_symlink() and not (tmp_path / "absent.html").exists()
