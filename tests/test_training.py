"""The training data is well formed, and examples keep their answers through every variation."""

import re
from pathlib import Path
from random import Random
from string import digits
from textwrap import dedent

import pytest

from hillock.models import note_reader
from training import corpus, examples, ledger, marking, swaps, train


def test_every_writers_cells_are_literal():
    assert all(list(corpus.read(path)) for path in corpus.FOLDER.glob("*.txt"))


def test_a_cell_that_is_not_in_the_notes_so_far_is_refused(tmp_path):
    (tmp_path / "x1.txt").write_text("- pin 12\n- pin 34\n? pin | 34 | 34\n")

    with pytest.raises(ValueError, match="literal"):
        list(corpus.read(tmp_path / "x1.txt"))


def test_a_question_may_give_only_the_notes_that_change_it(tmp_path):
    notes = "- gate open\n- pin 12\n- gate shut\n- pin 34\n"
    (tmp_path / "x1.txt").write_text(f"{notes}> pin | 2: 12 | 4: 34\n> code\n")
    (tmp_path / "x2.txt").write_text(f"{notes}? pin | - | 12 | 12 | 34\n? code | - | - | - | -\n")

    assert list(corpus.read(tmp_path / "x1.txt")) == list(corpus.read(tmp_path / "x2.txt"))


def test_a_scene_without_the_note_that_answers_is_refused():
    scene = corpus.Thread(("van 1: Ida", "van 2: Bo"), (("van 2", ((), ("Bo",))),))
    drawn = {(one.notes, one.answer) for one in examples.scenes([scene] * 30, Random(0))}

    assert drawn == {(scene.notes, ("Bo",)), (scene.notes[:1], ())}


@pytest.mark.parametrize("writer", ["a1", "d3", "g4"])
def test_a_varied_example_still_holds_its_answer_in_its_own_notes(writer):
    random = Random(0)
    drawn = list(examples.of_writer(corpus.writers(writer[0])[writer[1:]], random))
    varied = [swaps.varied(example, ["Quillon", "Zabrina"], random) for example in drawn]

    assert varied != drawn
    for example in varied:
        own = "\n".join(example.notes[at] for at in example.own)
        assert example.answer in corpus.POLAR or all(value in own for value in example.answer)


def test_every_batch_is_trained_on():
    written = {path.stem.rstrip(digits) for path in corpus.FOLDER.glob("*.txt")}

    assert {batch for one in train.ROUNDS for batch in one.batches.split()} == written


def test_every_ledger_is_well_formed():
    assert all(list(ledger.read(path)) for path in ledger.FOLDER.glob("*.txt"))


@pytest.fixture
def book(tmp_path):
    """The example in the README."""
    page = Path(ledger.__file__).with_name("README.md").read_text(encoding="utf-8")
    (tmp_path / "1.txt").write_text(dedent(re.search(r"    == a student.*?\n\n", page, re.S)[0]))
    return next(ledger.read(tmp_path / "1.txt"))


def test_a_ledger_gives_its_parts_and_what_counts(book):
    note, (total, compared, never) = book.notes[0], book.questions

    assert [note.text[a:b] for _, a, b in note.spans] == ["flat white 5.50", "banh mi 12"]
    assert [(pick.note, pick.amount) for pick in total.picks] == [(0, "12"), (3, "13")]
    assert total.picks[0].part == note.spans[1]
    assert [pick.sides for pick in compared.picks] == ["A", "B", "B"]
    assert never.picks == ()


def test_the_parts_that_count_are_the_ones_that_are_taught(book):
    tokenizer, taught = note_reader.load().tokenizer, set()
    for target in marking.picks(tokenizer, [book], Random(0)):
        shown = target.prompt
        for tokens, counts in zip(target.parts, target.counted, strict=True):
            text = shown.texts[shown.owners[tokens[0]]]
            part = text[shown.offsets[tokens[0]][0] : shown.offsets[tokens[-1]][1]].strip()
            taught |= {(shown.texts[-1], part)} if counts else set()

    assert {part for asked, part in taught if asked == "what have I spent on banh mi"} == {
        "banh mi 12",
        "last night banh mi again, 13",
    }
    assert {part for asked, part in taught if asked.endswith("(coffee)")} == {"flat white 5.50"}
    assert not any("swim" in asked for asked, _ in taught)


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ("2. {E swam}", "should be note 1"),
        ("1. {E swam", "not closed"),
        ("1. {@ monday} {E swam}", "a time must lie in one"),
        ("1. {E swam}\n? tally | how often | 1", "no such operation"),
        ("1. {E swam}\n? count | how often | 2", "names no note"),
        ("1. {E tea 2}, {E bun 2}\n? sum | how much | 1 {$ 2}", "exactly one part"),
    ],
)
def test_a_faulty_ledger_is_refused_with_its_line(tmp_path, lines, fault):
    (tmp_path / "1.txt").write_text(lines)

    with pytest.raises(ValueError, match=fault):
        list(ledger.read(tmp_path / "1.txt"))
