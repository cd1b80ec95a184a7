"""Which turns of a chat the reader is shown, and which of its answers may stand."""

from collections import defaultdict
from types import SimpleNamespace

import pytest

from hillock import Memory, Settings
from hillock.answer.confidence import Proposal
from hillock.answer.reading import documents, notes, rereading
from hillock.answer.reading.rereading import Opinion
from hillock.evidence import Evidence

FILES = {
    "a.txt": "20/04/2025, 09:00 - Ada: the studio door code changed to 9082\n"
    "20/04/2025, 09:01 - Milo: Fine. My locker is 17.\n20/04/2025, 09:02 - Milo: sorry 71\n"
    "20/04/2025, 09:03 - Noor: Bringing the projector on Friday\n",
    "b.txt": "14/03/2025, 10:32 - Milo: what's the studio door code?\n"
    "14/03/2025, 10:33 - Ada: 4471\n14/03/2025, 10:34 - Noor: Lovely weather today\n",
}


class Certain(Proposal):
    confidence = 1.0


@pytest.fixture(scope="module")
def chats(tmp_path_factory, dead_host):
    folder = tmp_path_factory.mktemp("chats")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with Memory(folder / ".m.db", settings=Settings(ollama_host=dead_host, me="Ada")) as memory:
        memory.ingest(folder)
        yield memory


@pytest.fixture
def ask(chats, monkeypatch):
    """Asks with a reader that points at `value` if it can. Gives the answer and what was read."""
    monkeypatch.setattr(documents, "propose", lambda *_: [])

    def ask_(question, value):
        def opinions(_, thread, __):
            shown.extend(one.layout.text for one in thread)
            cited = tuple(one.citation for one in thread if value in one.layout.text)
            return [Opinion(cited, SimpleNamespace(score=1), {}, [])] if cited else []

        def proposal(inquiry, _, __, opinion, ___):
            evidence = Evidence(inquiry.text, (value,), value, opinion.thread, "passage", 1)
            return Certain("thread", evidence, defaultdict(float, score=1.0))

        shown = []
        monkeypatch.setattr(rereading, "opinions", opinions)
        monkeypatch.setattr(notes, "_proposal", proposal)
        return chats.ask(question, llm=False), shown

    return ask_


def test_turns_are_read_by_their_day_with_their_replies_and_quoted_as_written(ask):
    answer, shown = ask("What is the studio door code?", "9082")
    changed = "the studio door code changed to 9082"
    assert shown[:3] == ["Milo: what's the studio door code?", "4471", changed]
    assert "Noor: Lovely weather today" not in shown
    assert [(one.quote, one.remarks) for one in answer.evidence] == [
        (changed, ["Ada", "2025-04-20"])
    ]


@pytest.mark.parametrize(
    ("question", "value", "answers"),
    [
        ("What is Milo's locker?", "71", ("71",)),
        ("What is my locker?", "17", ()),
        ("What is my locker?", "71", ()),
        ("What is Noor's locker?", "17", ()),
        ("Who is bringing the projector?", "Noor", ("Noor",)),
        ("When is the projector coming?", "Noor", ()),
        ("What about the projector?", "Noor: Bringing the projector", ("Bringing the projector",)),
    ],
)
def test_an_answer_is_neither_anothers_own_value_nor_the_added_name(ask, question, value, answers):
    assert ask(question, value)[0].answers == answers


def test_a_reason_comes_without_the_other_speakers_turns(memory, tmp_path):
    (chat := tmp_path / "c.txt").write_text(
        "20/04/2025, 09:00 - Ada: Are you coming on Friday?\n"
        "20/04/2025, 09:01 - Milo: No. I quit the choir because it clashes with my night shifts.\n"
        "20/04/2025, 09:02 - Noor: Pity. My passport number is X4471 by the way.\n"
    )
    memory.ingest(chat)
    (reason,) = memory.ask("Why did Milo quit the choir?", llm=False).answers
    assert "night shifts" in reason
    assert "X4471" not in reason
