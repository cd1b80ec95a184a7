"""Propose the answers that are whole lists: the agenda, the tasks, and what changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from hillock.answer.calculating import agenda, picking
from hillock.answer.calculating.agenda import Listed
from hillock.answer.calculating.calculator import Unworkable
from hillock.answer.confidence import calibration
from hillock.answer.inquiry import Inquiry
from hillock.english import dates, lexicon, periods
from hillock.english.text import stem, words
from hillock.english.wording import is_past
from hillock.evidence import Evidence
from hillock.models.prompt import about_one_side
from hillock.results import Citation, Entry, Working
from hillock.store import replacements, sections
from hillock.store.layout import marked

_LISTED = 50
_LATELY = timedelta(30)


def coming_up(inquiry: Inquiry) -> Evidence:
    first, last = inquiry.period or agenda.fortnight(inquiry.today)
    first = (
        inquiry.today
        if first == date.min or (first < inquiry.today <= last and not inquiry.asked.past)
        else first
    )
    last = min(last, first + timedelta(366))
    found = _named(inquiry, agenda.between(inquiry.c, first, last, inquiry.source_ids))
    days = periods.spell((first, last))
    if not found:
        raise Unworkable(f"Nothing is planned for {days}.")
    return _of_entries(inquiry, "agenda", f"plans for {days}", found)


def names_a_sort(inquiry: Inquiry) -> bool:
    """Whether it wants only some of the agenda, as "which shifts have I got" does."""
    typed = {inquiry.words[at].stem for at in inquiry.asked.typed if not inquiry.words[at].capital}
    has_verb = not inquiry.asked.lows.isdisjoint(lexicon.words("be", "have", "do"))
    return has_verb and bool(typed - lexicon.stems("framing", "filler", "any_plan"))


def next_plans(inquiry: Inquiry) -> tuple[Evidence, float] | None:
    """The coming plans on one matter, with the reader's log-odds for the first."""
    question = about_one_side(inquiry.text, inquiry.wanted.periods, None)
    first, last = inquiry.period or (inquiry.today, inquiry.today + timedelta(3 * 366))
    first = max(first, inquiry.today)
    scores = {
        one.part.id: one.odds
        for one in picking.weighed(inquiry, question, ("plan",), (first, last))
    }
    found = [
        one
        for one in agenda.between(inquiry.c, first, last, inquiry.source_ids)
        if scores.get(one[0].id, 0) > 0
    ]
    if not found:
        return None
    if inquiry.asked.kind != "date" and not (
        inquiry.asked.form == "terse" and inquiry.asked.has("next")
    ):
        return _of_entries(
            inquiry,
            "agenda",
            "plans",
            found[:1] if inquiry.asked.has("next") and not inquiry.period else found,
        ), scores[found[0][0].id]
    (entry, cited), day = found[0], when(found[0][0])
    working = Working("next", "the coming plans", 1)
    return Evidence(
        inquiry.text,
        (day,),
        f"{day}: {entry.text}",
        (cited,),
        "computed",
        0.0,
        verbatim=True,
        working=working,
    ), scores[entry.id]


def to_do(inquiry: Inquiry) -> Evidence:
    closed = _asks_what_is_done(inquiry)
    found = _named(inquiry, agenda.tasks(inquiry.c, inquiry.source_ids, closed=closed))
    if closed:
        if inquiry.period or not found:
            raise Unworkable("I know of no task that was closed" + " just then" * bool(found) + ".")
        return _of_entries(inquiry, "tasks", "closed tasks", found)
    if inquiry.period:  # what has no day is open from when it was noted
        first, last = map(str, inquiry.period)
        if inquiry.period[1] < inquiry.today:
            found = [one for one in found if first <= (one[0].day or one[1].told or first) <= last]
        else:
            found = [one for one in found if (one[0].day or "") <= last]
    if not found:
        raise Unworkable("No task is open.")
    return _of_entries(inquiry, "tasks", "open tasks", found)


def _asks_what_is_done(inquiry: Inquiry) -> bool:
    """As "what have I ticked off" does, and "what needs to be done" does not."""
    said = [word.low for word in inquiry.words]
    return not inquiry.asked.negated and any(
        word.stem in lexicon.stems("finishing")
        and {"to", "be", "get", "need", "needs", "must", "should"}.isdisjoint(said[at - 1 : at])
        and (is_past(word.low) or "did" in said[:at])
        for at, word in enumerate(inquiry.words)
    )


def changes(inquiry: Inquiry) -> Evidence:
    first, last = inquiry.period or (inquiry.today - _LATELY, inquiry.today)
    lines, cited = {}, []
    for verdict in replacements.made_between(
        inquiry.c, first.isoformat(), last.isoformat(), _LISTED
    ).values():
        (old, before), (new, after) = (
            sections.cited(inquiry.c, id_ or 0) for id_ in (verdict.old_id, verdict.new_id)
        )
        keys = (sections.of_passage(inquiry.c, id_) or 0 for id_ in (old.id, new.id))
        if inquiry.source_ids is None or all(
            sections.split(key)[0] in inquiry.source_ids for key in keys
        ):
            was, now = marked(old.text, old.replaced), marked(new.text, new.replaced)
            lines[now] = f"{after.told or after.source}: {was} → {now}"
            cited += [after, before]
    if not lines:
        raise Unworkable(f"Nothing was replaced in {periods.spell((first, last))}.")
    working = Working("changes", f"corrections of {periods.spell((first, last))}", len(lines))
    return Evidence(
        inquiry.text,
        tuple(lines),
        "\n".join(lines.values()),
        tuple(dict.fromkeys(cited)),
        "computed",
        0.0,
        verbatim=True,
        working=working,
    )


def when(entry: Entry) -> str:
    day = date.fromisoformat(entry.day or "")
    return " ".join(
        filter(None, (f"{dates.WEEKDAYS[day.weekday()].title()} {dates.spell(day)}", entry.time))
    )


def _named(inquiry: Inquiry, found: list[Listed]) -> list[Listed]:
    """ "What has Hannah got on?" is about those that name her."""
    dated = set(words(inquiry.time_words))
    names = {word.stem for word in inquiry.words if word.capital and word.low not in dated}
    return [
        one
        for one in found
        if names <= set(map(stem, words(f"{one[1].source} {one[1].heading} {one[1].quote}")))
    ]


def _of_entries(
    inquiry: Inquiry, operation: str, applied_to: str, found: Sequence[Listed]
) -> Evidence:
    shown = found[:_LISTED]
    lines = [
        f"{when(entry)}: {entry.text}" if operation == "agenda" else entry.text
        for entry, _ in shown
    ]
    more = (f"These are the first {_LISTED} of {len(found):,}.",) * (len(found) > _LISTED)
    cited: dict[Citation, None] = dict.fromkeys(one for _, one in shown)
    values = tuple(dict.fromkeys(entry.text for entry, _ in shown))
    working = Working(operation, applied_to, len(found))
    return Evidence(
        inquiry.text,
        values,
        "\n".join(lines),
        tuple(cited),
        "computed",
        0.0,
        notes=(*more, *dict.fromkeys(_doubts(inquiry, shown))),
        verbatim=True,
        working=working,
    )


def _doubts(inquiry: Inquiry, shown: Sequence[Listed]) -> Iterator[str]:
    """The later notes that may have closed or cancelled one of these, and were never settled."""
    least = calibration()["replacement"].thresholds["link"]
    for entry, cited in shown:
        for verdict in replacements.of(inquiry.c, [cited.passage or 0]).values():
            is_open = verdict.verdict == "unsure" and verdict.confidence >= least
            if is_open and cited.quote[verdict.start : verdict.end] in entry.text:
                later = sections.passage(inquiry.c, verdict.new_id or 0).text
                yield f'A later note may change "{entry.text}": {later}'
