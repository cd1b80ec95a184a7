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


@pytest.mark.parametrize("writer", ["a1", "d3", "g4"])
def test_a_varied_example_still_holds_its_answer_in_its_own_notes(writer):
    random = Random(0)
    drawn = list(examples.of_writer(corpus.writers(writer[0])[writer], random))
    varied = [swaps.varied(example, ["Quillon", "Zabrina"], random) for example in drawn]

    assert varied != drawn
    for example in varied:
        own = "\n".join(example.notes[at] for at in example.own)
        assert example.answer in corpus.POLAR or all(value in own for value in example.answer)
