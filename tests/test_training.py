"""The training data is well formed, and examples keep their answers through every variation."""

from random import Random

import pytest

from training import corpus, examples, swaps


def test_every_writers_cells_are_literal():
    assert all(corpus.writers("a-z").values())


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
    drawn = list(examples.of_writer(corpus.writers(writer[0])[writer], random))
    varied = [swaps.varied(example, ["Quillon", "Zabrina"], random) for example in drawn]

    assert varied != drawn
    for example in varied:
        own = "\n".join(example.notes[at] for at in example.own)
        assert example.answer in corpus.POLAR or all(value in own for value in example.answer)
