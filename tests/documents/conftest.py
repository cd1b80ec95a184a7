import pytest

from hillock import documents


@pytest.fixture
def read(tmp_path):
    """Read some text or bytes as a file of the given name."""

    def read(content, name="notes.txt", me=None):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return documents.read(path, me)

    return read


@pytest.fixture
def texts(read):
    return lambda *file: [block.text for block in read(*file).blocks]


@pytest.fixture
def turns(read):
    return lambda *file: [(block.speaker, block.text) for block in read(*file).blocks]


@pytest.fixture
def left_out(read):
    return lambda *file: {one.kind: one.count for one in read(*file).left_out}
