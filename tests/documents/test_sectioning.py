import re
from itertools import groupby, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hillock.documents.sectioning import MOST_CHARS, USUAL_CHARS

SENTENCE = "The launch leaves the north pier when the tide allows that. "
CODE = "```\n" + "moor --at north\n" * 20 + "```"


def prose(sentences):
    return (SENTENCE * sentences).strip()


@pytest.fixture
def sections(read):
    def sections(text, name="a.md"):
        stretches = [
            (block.section_at(start), block.text[start:end].rstrip())
            for block in read(text, name).blocks
            for start, end in pairwise([*(at for at, _ in block.sections), len(block.text)])
        ]
        runs = [(n, "\n".join(t for _, t in run)) for n, run in groupby(stretches, lambda s: s[0])]
        assert [number for number, _ in runs] == list(range(len(runs)))
        return [text for _, text in runs]

    return sections


def test_short_paragraphs_share_a_section_and_each_heading_starts_one(sections):
    text = "## Fares\n\nA skiff is £8.\n\nA punt is £6.\n\n## Fares\n\nDogs go free."
    assert sections(text) == ["A skiff is £8.\nA punt is £6.", "Dogs go free."]


@pytest.mark.parametrize("sentences", [23, 31, 46, 200])
def test_a_long_paragraph_is_cut_between_sentences_into_even_parts(sections, sentences):
    found = sections(prose(sentences))
    assert all(text.startswith("The launch") and text.endswith("that.") for text in found)
    assert max(map(len, found)) <= USUAL_CHARS + len(SENTENCE)
    assert max(map(len, found)) - min(map(len, found)) <= 2 * len(SENTENCE)


def test_a_short_last_paragraph_is_not_left_alone(sections):
    assert len(sections(f"{prose(15)}\n\nThat is all there is.")) == 1


@pytest.mark.parametrize(
    ("opening", "rest"),
    [
        ("Moor it by running:", CODE),
        ("This command moors it.", CODE),
        ("The fares are:", "| Boat | Fare |\n|---|---|\n" + "| a skiff for a day | £8 |\n" * 14),
        ("Remember:", "- The pier is shut on Sundays.\n" * 12),
        ("Can dogs come aboard?", prose(6)),
        ("**Dogs can come aboard.**", prose(6)),
        ("Dogs", f": {prose(3)}\n\n  {prose(3)}"),
        ("1. Untie the boat.", f"   {prose(1)}\n\n" + re.sub("(?m)^", "   ", CODE)),
    ],
    ids=range(8),
)
def test_an_opening_stays_with_what_it_opens_wherever_it_falls(sections, opening, rest):
    (whole,) = sections(f"{opening}\n\n{rest}")
    for before in range(6, 22, 3):
        found = sections(f"{prose(before)}\n\n{opening}\n\n{rest}\n\n{prose(9)}")
        assert len(found) > 1 or before == 6
        assert any(whole in text for text in found)


def test_a_long_numbered_list_is_cut_between_items_under_its_lead_in(read):
    items = [f"{n}. a crate of rope marked {n}" for n in range(1, 100)]
    first, *lists = read("We are stocked. The store holds:\n\n" + "\n".join(items), "a.md").blocks
    assert first.text == "We are stocked." and len(lists) > 2
    assert [line for block in lists for line in block.text.split("\n")[1:]] == items
    for block in lists[1:]:
        lead, item, *_ = block.text.split("\n")
        assert (lead, block.line_at(0)) == ("The store holds:", items.index(item) + 3)


def test_items_after_code_keep_a_lead_in_that_governs_them(texts):
    text = "Never do these:\n\n- Delete the log\n  ```\n  rm log\n  ```\n- Restart the pump"
    assert texts(text, "a.md")[-1] == "Never do these:\n- Restart the pump"


def test_long_code_is_cut_between_lines_and_loses_none(texts):
    lines = [f"{'  ' * (n % 3)}step({n})" for n in range(500)]
    found = texts("```\n{}\n```".format("\n".join(lines)), "a.md")
    assert "\n".join(found).split("\n") == lines
    assert 500 < min(map(len, found)) <= max(map(len, found)) <= MOST_CHARS


PIECES = [
    lambda words: " ".join(f"Then {word} sails from the north\npier again." for word in words),
    lambda words: "We stock:\n\n" + "\n".join(f"- {word} and some rope" for word in words),
    lambda words: "\n".join(f"1. {word} is moored at the pier." for word in words),
    lambda words: "```\n" + "\n".join(f"  moor {word} --at north" for word in words) + "\n```",
    lambda words: "| Boat | Pier |\n|-|-|\n" + "\n".join(f"| {word} | north |" for word in words),
    lambda words: (
        ":::{note}\n" + "\n\n".join(f"Ask {word} `at\nonce`." for word in words) + "\n:::"
    ),
    lambda words: f"## Pier\n\nAsk {words[0]} first.",
]


@settings(
    derandomize=True,
    max_examples=30,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 70)), min_size=1, max_size=6))
def test_any_page_has_bounded_sections_and_every_word_on_its_own_line(read, sections, plan):
    parts = [make([f"W{at}x{n}" for n in range(size)]) for at, (make, size) in enumerate(plan)]
    text = "---\ntitle: Log\n---\n" + "\n\n".join(parts)
    assert max(map(len, sections(text))) <= MOST_CHARS + 100

    def marked(line):
        return re.finditer(r"W\d+x\d+", line)

    blocks = read(text, "a.md").blocks
    assert [(m[0], b.line_at(m.start())) for b in blocks for m in marked(b.text)] == [
        (m[0], at) for at, line in enumerate(text.split("\n"), 1) for m in marked(line)
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.txt",
            "\n\f\nWe met L3 at the pier and\nthen L4 left.\n\n* L6 is\n  with L7\n\n$ ls L9",
        ),
        ("a.txt", "Boat   Pier\n----   ----\nL3   north\nL4   south"),
        ("a.csv", 'Boat,Note\nL2,"two\nlines"\n\nL5,one'),
        ("a.md", "---\ntags: [x]\nboat: L3\n---\nL5[^a]\n\n[^a]: L7\n\n<p>\nL10\n</p>"),
        ("a.md", "See {ref}`it\n<there>`. L2 %%a\nb%% L3.\n\n```{eval-rst}\n\nL7\n```"),
        (
            "a.html",
            "<!--\n-->\n<p>L3 <a\nhref=x>L4</a>\nL5<script>\n</script> L6<pre>\nL7\nL8</pre>",
        ),
        ("a.html", "<p>L1" + "\n" * 70_000 + "<p>L70001\n<p>L70002"),
        ("a.rst", "L1 `a\n<b>`_ L2\n\n.. tab:: L4\n\n   .. code:: sh\n      :name: x\n\n      L9"),
        (
            "a.rst",
            "L1\n  L2\n\n==== ====\nBoat Pier\n==== ====\nL7   here\n==== ====\n\n::\n\n  L12",
        ),
    ],
    ids=range(9),
)
def test_each_format_knows_its_lines(read, name, text):
    blocks = read(text, name).blocks
    found = [(m[1], b.line_at(m.start())) for b in blocks for m in re.finditer(r"L(\d+)", b.text)]
    assert sorted(found) == sorted((n, int(n)) for n in re.findall(r"L(\d+)", text))
