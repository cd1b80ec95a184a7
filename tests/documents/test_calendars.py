"""Calendars as programs export them, read on a machine in London."""

import time
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from hillock.documents import calendars
from hillock.results import Entry


@pytest.fixture(autouse=True)
def _in_london():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        yield
    time.tzset()


def item(*lines, name="VEVENT", summary="Choir"):
    return "\r\n".join([f"BEGIN:{name}", "UID:1", f"SUMMARY:{summary}", *lines, f"END:{name}"])


@pytest.fixture
def ingest(memory, tmp_path):
    def run(*items, encoding="utf-8"):
        text = "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *items, "END:VCALENDAR", ""])
        (tmp_path / "a.ics").write_bytes(text.encode(encoding))
        return memory.ingest(tmp_path / "a.ics").files[0]

    return run


@pytest.fixture
def days(memory):
    found = lambda: memory.agenda(date(2026, 1, 1), date(2026, 12, 31))  # noqa: E731
    return lambda: [f"{one.day[5:]} {one.time or ''}".strip() for one in found()]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["DTSTART:20260701T233000Z"], ["07-02 00:30"]),
        (["DTSTART:20260701T090000"], ["07-01 09:00"]),
        (["DTSTART;TZID=Pacific Standard Time:20260701T090000"], ["07-01 17:00"]),
        (["DTSTART;VALUE=DATE:19800506", "RRULE:FREQ=YEARLY"], ["05-06"]),
        (["DTSTART:20260701T090000", "RDATE:20260909T100000"], ["07-01 09:00", "09-09 10:00"]),
        (  # New York's clocks go forward three weeks before London's
            [
                "DTSTART;TZID=America/New_York:20260303T090000",
                "RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3",
            ],
            ["03-03 14:00", "03-17 13:00", "03-31 14:00"],
        ),
        (  # Mondays in Sydney are Sundays here
            [
                "DTSTART;TZID=Australia/Sydney:20260601T080000",
                "RRULE:FREQ=WEEKLY;BYDAY=MO;UNTIL=20260614T220000Z",
                "EXDATE:20260607T220000Z",
            ],
            ["05-31 23:00", "06-14 23:00"],
        ),
        (
            [
                "DTSTART;TZID=Europe/London:20260601T190000",
                "RRULE:FREQ=DAILY;UNTIL=20260603T175959Z",
            ],
            ["06-01 19:00", "06-02 19:00"],
        ),
        (["DTSTART:20260701T090000", "STATUS:CANCELLED"], []),
    ],
)
def test_an_event_falls_on_its_local_days(ingest, days, lines, expected):
    assert ingest(item(*lines)).status == "read"
    assert days() == expected


def test_one_of_a_series_may_be_moved_or_cancelled(ingest, days):
    report = ingest(
        item("DTSTART:20260602T190000", "RRULE:FREQ=WEEKLY;COUNT=4"),
        item("RECURRENCE-ID:20260609T190000", "DTSTART:20260610T200000"),
        item("RECURRENCE-ID:20260616T190000", "DTSTART:20260616T190000", "STATUS:CANCELLED"),
    )

    assert days() == ["06-02 19:00", "06-10 20:00", "06-23 19:00"]
    assert "cancelled: 1" in report.detail


def test_a_stay_ends_before_the_day_given_as_its_end(ingest, memory):
    ingest(item("DTSTART;VALUE=DATE:20260613", "DTEND;VALUE=DATE:20260618", summary="Zoë's"))

    assert [(e.text, e.day, e.until) for e in memory.agenda()] == [
        ("Zoë's", "2026-06-15", "2026-06-17")
    ]


def test_open_to_dos_are_tasks_in_any_encoding(ingest, memory):
    ingest(
        item("DUE;VALUE=DATE:20260620", name="VTODO", summary="Pay £5\\, today"),
        item(name="VTODO", summary="Read"),
        item("STATUS:COMPLETED", name="VTODO", summary="Vote"),
        encoding="utf-16",
    )

    assert [(t.text, t.day) for t in memory.todo()] == [
        ("Pay £5, today", "2026-06-20"),
        ("Read", None),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        [],
        ["DTSTART:soon"],
        *(
            ["DTSTART:20260701T090000", f"RRULE:{rule}"]
            for rule in (
                "FREQ=SECONDLY",
                "FREQ=DAILY;INTERVAL=0",
                "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30",
                "x",
            )
        ),
    ],
)
def test_an_event_with_unusable_days_is_named_and_the_rest_are_read(ingest, days, memory, lines):
    report = ingest(item(*lines, summary="Odd"), item("DTSTART:20260702T090000"))

    assert '"Odd" cannot be read' in report.detail
    assert days() == ["07-02 09:00"] and memory.search("Odd", exact=True)


@pytest.mark.parametrize("text", ["", "hello", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Cut off"])
def test_what_is_no_calendar_fails_with_its_name(memory, tmp_path, text):
    (tmp_path / "a.ics").write_text(text)

    (report,) = memory.ingest(tmp_path / "a.ics").failed

    assert "a.ics" in report.detail and "calendar" in report.detail


def test_a_question_gets_a_series_next_day_and_not_its_first(ingest, memory):
    ingest(item("DTSTART:20250107T190000", "RRULE:FREQ=WEEKLY", summary="Choir practice"))

    assert "16 June 2026" in memory.ask("When is choir practice?", llm=False).text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(["é" * 40, ";", ",", ":", "\n", "END:VEVENT", "To do", '"']), min_size=1
    ),
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
    st.integers(0, 3),
    st.sampled_from([None, "00:00", "18:45"]),
)
def test_what_is_written_is_read_back_as_one_plan_on_the_same_days(words, day, lasts, clock):
    last = str(day + timedelta(lasts))
    text = "x " + " ".join(words)
    written = calendars.written([Entry(1, "plan", text, "user", 1, str(day), last, clock)])

    (block,) = calendars.read(written, None).blocks

    assert Calendar.from_ical(written).walk("VEVENT")[0]["SUMMARY"] == " ".join(text.split())
    assert calendars.schedule(block.text)[:4] == ("plan", str(day), last, clock)
