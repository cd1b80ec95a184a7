import pytest


@pytest.fixture
def notes(tmp_path):
    """A folder to ingest, and `notes.write(name, text)` to fill it."""

    class Folder(type(tmp_path)):
        def write(self, name, text):
            path = tmp_path / "notes" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            return path

    folder = Folder(tmp_path / "notes")
    folder.mkdir()
    return folder


@pytest.fixture
def answers(memory):
    return lambda question: list(memory.ask(question, llm=False, associate=False).answers)


@pytest.fixture
def parsed(monkeypatch):
    """The text of every block that reaches the real parser."""
    from hillock.operations.ingest import parsing

    def spy(extractor, units, title, dated):
        seen.extend(block.text for unit in units for block in unit)
        return real(extractor, units, title, dated)

    seen, real = [], parsing.read_units
    monkeypatch.setattr(parsing, "read_units", spy)
    return seen
