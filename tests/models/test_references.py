"""Each graph, with its rounded weights, agrees with the model as it was published or trained.

The first run downloads the published files to the hub's cache.
"""

import numpy as np
import pytest
import torch

from hillock.models import catalogue, document_reader, embedder, note_reader, ranker
from hillock.models.channels import AT
from hillock.models.document_reader import Logits
from hillock.models.prompt import Prompt
from training import network, published

TEXT = "The ferry was built in Leith in 1974, and it carries forty cars. Zoë's fare is £4.50."
QUESTIONS = ("Where was the ferry built?", "How many cars does it carry?", "Who keeps bees?")


def reference(model):
    """Returns a function from one text or two to their tokens and the model's output."""
    tokenizer, plain = published.tokenizer(model), published.network(model)

    @torch.inference_mode()
    def run(*texts):
        tokens = tokenizer(*texts, return_tensors="pt")
        return tokens.encodings[0], plain(**tokens)

    return run


def test_the_embedder():
    run = reference(catalogue.EMBEDDER)
    for text in (TEXT, "bees"):
        ours, theirs = embedder.embed_closely(text), run(text)[1][0][0].mean(0).numpy()
        assert ours @ theirs / np.linalg.norm(ours) / np.linalg.norm(theirs) > 0.99


def test_the_ranker():
    run = reference(catalogue.RANKER)
    theirs = [run(question, TEXT)[1].logits.item() for question in QUESTIONS]

    assert [ranker.score(one, TEXT) for one in QUESTIONS] == pytest.approx(theirs, abs=0.4)


def test_the_document_reader():
    """Fails with stock dynamic quantisation, which moves margins by several logits."""
    run = reference(catalogue.DOCUMENT_READER)
    for question in QUESTIONS:
        tokens, output = run(question, TEXT)
        theirs = Logits.of(tokens, torch.cat([output.start_logits, output.end_logits]).T.numpy())
        ours = document_reader.read(question, TEXT)
        (*span, margin), (*same, plain) = (one.best(0, len(TEXT)) for one in (ours, theirs))

        assert (ours.offsets == theirs.offsets).all()
        assert margin == pytest.approx(plain, abs=1.5)
        assert span == same or plain < 0


def test_the_note_reader_with_its_adapter_off():
    """The last premise is long enough for distances that share a row."""
    run, claim = reference(catalogue.NOTE_READER), "The ferry was built in Leith."
    for premise in (TEXT, "The ferry was built in Hull.", TEXT + " Tide 4, 7." * 30):
        odds = run(premise, claim)[1].logits[0].double().softmax(0).logit()[[0, 2]].tolist()
        assert note_reader.entails(premise, claim) == pytest.approx(odds, abs=0.7)


def test_the_note_reader_with_the_adapter_that_ships():
    plain, adapter = network.NoteReader(), network.shipped()
    plain.load_state_dict({name: torch.tensor(adapter[name]) for name in plain.learned()}, False)
    notes = ["gate code 4821", "spent £62.40 at Tesco on Monday", "gate code is 9911 now"]
    for question in ("what is the gate code", note_reader.WHAT_CHANGED):
        shown, ours = note_reader.scored(notes, question)
        with torch.inference_mode():
            theirs = plain([Prompt.of(plain.tokenizer, notes, question)])[0].numpy()
        best, same = (note_reader.decoded(shown, one).marks[0] for one in (ours, theirs))

        assert best.place == same.place
        assert best.score == pytest.approx(same.score, abs=1.0)
        for channel in AT.values():
            assert np.abs(ours - theirs)[:, channel].mean() < 0.1 * theirs.std()


def test_the_graphs_are_small_enough_to_ship():
    assert sum(path.stat().st_size for path in catalogue.GRAPHS.iterdir()) < 15_000_000
