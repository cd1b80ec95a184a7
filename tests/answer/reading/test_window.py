"""Spans map back from the glossed text that the reader sees to the sentence as written."""

from hillock.answer.reading.window import as_written, cells, glossed
from hillock.store.sections import Passage


def passage(text, *glosses):
    return Passage(1, 0, "prose", text, glosses, (), None, None, (), ())


def test_a_span_after_a_gloss_keeps_its_words():
    sentence = passage("She keeps bees.", (0, 3, "Ada Quill"))
    start = glossed(sentence).index("bees")

    span = as_written(sentence, start, start + 4)

    assert sentence.text[span.start : span.end] == "bees"


def test_a_span_inside_a_gloss_is_the_pronoun_and_reads_as_the_name():
    span = as_written(passage("She keeps bees.", (0, 3, "Ada Quill")), 4, 9)

    assert (span.start, span.end, span.text) == (0, 3, "Ada Quill")


def test_cells_leave_their_headers_out():
    row = passage("Loft | 6", (0, 0, "Room: "), (7, 7, "Wheels: "))

    assert glossed(row) == "Room: Loft, Wheels: 6"
    assert [as_written(row, start, end).text for _, start, end in cells(row)] == ["Loft", "6"]
