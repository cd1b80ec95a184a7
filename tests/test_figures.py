import pytest

from bench import figures


@pytest.mark.parametrize("path", figures.PAGES, ids=lambda path: path.name)
def test_the_docs_tables_are_those_of_the_committed_results(path):
    page = path.read_text(encoding="utf-8")
    assert "<!-- table: " in page
    assert page == figures.redrawn(page), "Run `python -m bench.figures`."
