"""The picture's two formats, read back by Chromium and by networkx."""

import io
import os
import shutil

import networkx
import pytest
from playwright.sync_api import sync_playwright

from hillock.results import Citation, Fact, Link
from hillock.serve.picture import graphml, page

HOSTILE = [
    "<script>",
    "</script><script>window.ran = 1</script>",
    "<img src=x onerror='window.ran = 1'>",
    "<!--<script> $style ${data} &amp;",
    "__proto__",
]


def link(number, subject, predicate, object_, *, weight=0.0, retired=None, source="lease.pdf"):
    text = f"{subject} {predicate} {object_}."
    cited = (Citation(f"As written: {text}", source, 3),)
    said = (subject, predicate, object_, (), "affirmed", text)
    return Link(Fact(number, *said, None, None, "", retired, "", 1, cited), weight)


LINKS = [
    link(1, "Zoë", "lives in", "Vesk", weight=0.8),
    link(2, "Zoë", "lives in", "Tarn", retired="2026-05-01T00:00:00+00:00"),
    link(3, "Pim", "owns", "a kayak", source="boats.md"),
    link(4, "Pim", "arrived", ""),
]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("These tests need `chromium` on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page offline, and fails the test if the page logs a fault or fetches anything."""
    tab, trouble, file = browser.new_page(offline=True), [], tmp_path / "graph.html"
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("console", lambda message: trouble.append(message.text))
    tab.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def open_page(html):
        file.write_text(html, encoding="utf-8")
        tab.goto(file.as_uri())
        return tab

    yield open_page
    tab.close()
    assert trouble == []


def test_an_entity_named_script_stays_text(opened):
    links = [link(n, name, name, "Vesk", source=name) for n, name in enumerate(HOSTILE)]
    tab = opened(page(links, HOSTILE[1]))
    assert set(tab.locator(".node title").all_text_contents()) == {*HOSTILE, "Vesk"}
    assert "<script>" in tab.locator(".node text").all_text_contents()
    assert tab.title() == f"Hillock: {HOSTILE[1]}"
    assert (tab.locator("script").count(), tab.locator("img").count()) == (2, 0)
    assert tab.evaluate("window.ran") is None


def test_edges_show_association_retirement_and_their_source(opened):
    tab = opened(page(LINKS, "Zoë"))
    strong, retired, weak, _ = tab.locator(".edge .line").evaluate_all(
        "all => all.map(l => getComputedStyle(l)).map(s => [parseFloat(s.strokeWidth), s.stroke])"
    )
    assert strong[0] > weak[0]
    assert strong[1] == weak[1] != retired[1] == "rgb(181, 181, 181)"

    tab.locator(".edge text", has_text="owns").click()
    [listed] = tab.locator("li:visible").all_inner_texts()
    assert "As written: Pim owns a kayak." in listed
    assert "boats.md, page 3" in listed


def test_search_narrows_the_list_and_dims_the_rest(opened):
    tab = opened(page(LINKS, more=True))
    tab.get_by_label("Search", exact=True).fill("ZOE vesk")
    assert tab.locator("li:visible strong").all_inner_texts() == ["Zoë lives in Vesk."]
    assert tab.locator(".node:not(.dim) text").all_text_contents() == ["Zoë", "Vesk"]
    assert tab.get_by_role("status").inner_text().startswith("1 of 4 facts. The memory holds more")


def test_an_empty_memory_gives_an_empty_page(opened):
    assert opened(page([])).get_by_role("status").inner_text() == "0 of 0 facts."


def test_graphml_keeps_parallel_edges_and_awkward_names():
    links = [*LINKS, link(5, "Zoë", "left", "Tarn"), link(6, "<script>", "rings", "a \x07 bell")]
    graph = networkx.read_graphml(io.BytesIO(graphml(links)))
    assert graph.number_of_edges() == 6
    assert graph.has_edge("<script>", "a \ufffd bell")
    old = graph["Zoë"]["Tarn"][2]
    assert (old["label"], old["source"], old["retired"][:4]) == ("lives in", "lease.pdf", "2026")
    assert graph["Zoë"]["Vesk"][1]["association"] == 0.8
