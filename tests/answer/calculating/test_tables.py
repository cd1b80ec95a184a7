"""Questions over all the rows of a table, from the file to the answer."""

import random
import sqlite3
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

from bench import scoring
from hillock.extract import trees, units
from hillock.store import format as file_format

SHEETS = Path(__file__).parents[3] / "fixtures" / "sheets"
PAYMENTS = """Date,Payee,Amount
2026-03-02,Corby Tiles,£75.10
2026-03-24,Corby Tiles,£19.99
2026-04-01,Fenwick Fuel,£61.15
2026-04-15,Corby Tiles,£1120.40
"""
TO_CORBY = "How much did I pay Corby Tiles?"


@pytest.fixture
def table(memory, tmp_path):
    def ingested(text, name="payments.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert not memory.ingest(tmp_path / name).failed
        return tmp_path / name

    return ingested


@pytest.fixture(scope="module")
def sheets():
    with scoring.loaded(SHEETS) as memory:
        yield memory


def answers(memory, question):
    return memory.ask(question, llm=False).answers


@pytest.mark.parametrize(
    "kind", ["sum", "average", "count", "filter", "extreme", "group", "compare", "empty", "period"]
)
def test_everyday_sheets_are_answered_or_refused(sheets, kind):
    cases = [case for case in scoring.cases(SHEETS) if case.kind == kind]
    outcomes = {case.question: case.judge(scoring.ask(sheets, case)) for case in cases}
    assert outcomes == {case.question: "right" if case.labels else "blocked" for case in cases}


@pytest.mark.parametrize(
    "question",
    ["Which orders were returned from TX?", "How much VAT did I pay to Corby Tiles?"],
)
def test_a_word_that_the_plan_does_not_use_is_a_refusal(sheets, question):
    assert sheets.ask(question, llm=False).refused


def test_the_working_gives_the_plan_and_the_rows(sheets):
    answer = sheets.ask("How much did I pay Corby Tiles in March?", llm=False)
    header, *rows = answer.working.table
    assert (answer.route, answer.working.operation, answer.working.rows) == ("computed", "sum", 2)
    assert "Description is Corby Tiles and Date is in March 2026" in answer.working.applied_to
    assert [row[header.index("Paid out")] for row in rows] == ["£75.10", "£19.99"]
    assert [one.line for one in answer.evidence] == [9, 12]


@pytest.mark.parametrize("seed", range(4))
def test_sums_agree_with_plain_arithmetic(memory, table, seed):
    chance, payees = random.Random(seed), ["Corby Tiles", "Fenwick Fuel", "O'Neill; DROP TABLE"]
    rows = [
        (
            date(2026, 1, 13) + timedelta(n),
            chance.choice(payees),
            Decimal(chance.randrange(1, 10 ** chance.randrange(2, 16))).scaleb(-2),
        )
        for n in range(77)
    ]
    spelt = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%y"][seed]
    lines = [f'{day:{spelt}},"{payee}","{amount:,}"' for day, payee, amount in rows]
    total = f'Total,,"{sum(row[2] for row in rows):,}"'
    table("\n".join(["Date,Payee,Amount", *lines, total]))

    assert answers(memory, "What is the total amount?") == (f"{sum(row[2] for row in rows):,}",)
    for payee in payees:
        for month, name in enumerate(["January", "February", "March"], 1):
            own = [amount for day, to, amount in rows if to == payee and day.month == month]
            assert answers(memory, f"How much did I pay {payee} in {name}?") == (f"{sum(own):,}",)


def test_a_table_answers_alike_in_each_format(open_memory, tmp_path):
    header, *rows = grid = [line.split(",") for line in PAYMENTS.splitlines()]
    marked = [header, ["---"] * 3, *rows]
    (tmp_path / "t.md").write_text("".join(f"| {' | '.join(r)} |\n" for r in marked), "utf-8")
    cells = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    (tmp_path / "t.html").write_text(
        f"<table><tr><th>{'<th>'.join(header)}{cells}</table>", "utf-8"
    )
    book = openpyxl.Workbook()
    for row in grid:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    for name in ("t.md", "t.html", "t.xlsx"):
        (memory := open_memory(f"{name}.db")).ingest(tmp_path / name)
        assert answers(memory, TO_CORBY) == ("£1,215.49",), name


def test_dates_that_may_be_read_two_ways_give_no_period(memory, table):
    table("Date,Payee,Amount\n02/03/2026,Corby Tiles,£5\n04/03/2026,Corby Tiles,£7\n")
    assert answers(memory, "How much did I pay Corby Tiles in 2026?") == ("£12",)
    refused = memory.ask("How much did I pay Corby Tiles in March?", llm=False)
    assert refused.refused and "02/03/2026" in refused.notes[0]


def test_currencies_are_not_added_together(memory, table):
    table(f"{PAYMENTS}2026-04-20,Fenwick Fuel,€40.00\n")
    assert answers(memory, TO_CORBY) == ("£1,215.49",)
    assert "different units" in memory.ask("How much did I pay Fenwick Fuel?", llm=False).notes[0]


def test_a_header_of_two_rows_gives_the_right_cell(memory, table):
    table("Farm,2024,,2025,\n,Sheep,Goats,Sheep,Goats\nHowe,10,2,14,3\nGarth,20,5,26,7\n")
    assert answers(memory, "How many sheep did Garth have in 2025?") == ("26",)
    assert answers(memory, "How many goats were there in total in 2024?") == ("7",)


def test_a_quantity_is_not_a_count_of_rows_and_a_grade_keeps_its_sign(memory, table):
    table("Item,Grade,Qty\nHinge,B+,40\nBolt,B,12\nLatch,B-,7\n", "parts.csv")
    assert answers(memory, "How many hinges do we have?") == ("40",)
    assert answers(memory, "Which items are grade B+?") == ("Hinge",)


def test_statements_continue_each_other_unless_they_overlap(memory, table):
    table(PAYMENTS)
    table("Date,Payee,Amount\n2026-05-02,Corby Tiles,£10\n2026-05-03,Cafe Lune,£4\n", "next.csv")
    assert answers(memory, TO_CORBY) == ("£1,225.49",)
    table(PAYMENTS.replace("61.15", "61.16"), "download.csv")
    assert memory.ask(TO_CORBY, llm=False).reason == "ambiguous"
    assert answers(memory, f"download: {TO_CORBY}") == ("£1,215.49",)


def test_a_note_of_a_payment_is_not_added_to_the_rows(memory, table):
    table(PAYMENTS)
    memory.tell("paid Corby Tiles £19.99 on 24 March")
    assert answers(memory, TO_CORBY) == ("£1,215.49",)


def test_a_row_that_a_note_corrects_is_left_out_and_named(memory, table):
    table("Name,Town\nInes Varga,Tarn\nBo Lind,Tarn\nPia Roe,Vesk\n", "members.csv")
    (moved,) = memory.tell("Bo Lind's town is now Orrin.").replaced
    answer = memory.ask("How many members are in Tarn?", llm=False)
    assert answer.answers == ("1",) and moved.subject in answer.notes[0]
    memory.undo()
    assert answers(memory, "How many members are in Tarn?") == ("2",)


def test_an_edit_a_rename_and_a_deletion_reach_the_cells(memory, table, in_bytes):
    path = table(PAYMENTS)
    path.write_text(PAYMENTS.replace("75.10", "5.10").replace("Fenwick", "Okoro"), "utf-8")
    memory.sync()
    assert answers(memory, TO_CORBY) == ("£1,145.49",)
    assert not in_bytes(memory, "fenwick")
    path = path.rename(path.with_name("builders.csv"))
    memory.ingest(path)
    assert answers(memory, "How many rows are in builders?") == ("4",)
    path.rename(path.with_suffix(".bin"))  # an empty folder may only be unmounted
    memory.sync()
    assert not in_bytes(memory, "corby", "1120.40")


def test_forgetting_and_undo_reach_the_cells(memory, table, in_bytes):
    table(PAYMENTS)
    memory.undo()
    assert not in_bytes(memory, "corby")
    table(PAYMENTS)
    memory.forget(entity="Fenwick Fuel")
    assert answers(memory, "What is the total amount?") == ("£1,215.49",)
    assert not in_bytes(memory, "fenwick", "61.15")


def test_a_row_that_is_blacked_out_in_part_has_no_cells(memory, table, in_bytes):
    table("Name,Town,Fee\nInes Varga,Dunmore,£5\nBo Lind,Tarn,£7\nPia Roe,Vesk,£9\n")
    memory.forget(entity="Dunmore")
    answer = memory.ask("What is the total fee?", llm=False)
    assert answer.answers == ("£16",) and "1 row erased" in answer.notes[0]
    assert not in_bytes(memory, "dunmor")


def test_an_export_brings_its_tables(memory, table, open_memory, tmp_path):
    table(PAYMENTS)
    (tmp_path / "all.jsonl").write_text("\n".join(memory.export()), encoding="utf-8")
    (copy := open_memory("copy.db")).import_file(tmp_path / "all.jsonl")
    assert answers(copy, TO_CORBY) == ("£1,215.49",)


def test_rows_of_format_2_get_cells_though_they_left_out_empty_ones(data_home, open_memory):
    rows = [
        ("Corby Tiles | £5", '[[0, 0, "Payee: "], [14, 14, "Paid out: "]]'),
        ("Corby Tiles | £90", '[[0, 0, "Payee: "], [14, 14, "Paid in: "]]'),
        ("Corby Tiles | £7", '[[0, 0, "Payee: "], [14, 14, "Paid out: "]]'),
    ]
    c, now = sqlite3.connect(data_home / "old.db"), "2026-01-01T00:00:00+00:00"
    for _ in range(2):
        file_format.step(c, data_home)
    c.execute(
        "INSERT INTO source (kind, name, added_at, format) VALUES ('file', '/t.csv', ?, 2)", [now]
    )
    for at, (text, glosses) in enumerate(rows, 1):
        c.execute(
            "INSERT INTO passage (source_id, position, section, kind, text, glosses, added_at)"
            " VALUES (1, ?, 0, 'row', ?, ?, ?)",
            (at, text, glosses, now),
        )
        c.execute("INSERT INTO search_vector (passage_id, signs) VALUES (?, zeroblob(48))", [at])
    c.commit()
    c.close()
    assert answers(open_memory("old.db"), "How much was paid out to Corby Tiles?") == ("£12",)


def test_a_long_table_is_not_parsed_and_is_asked_through_its_cells(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(trees, "parse", None)
    size = units.MAX_FACT_ROWS + 1
    rows = "".join(f"P{n},{n}\n" for n in range(1, size + 1))
    (tmp_path / "parts.csv").write_text(f"Part,Weight\n{rows}")
    assert memory.ingest(tmp_path / "parts.csv").files[0].facts == 0
    assert answers(memory, "What is the weight of P731?") == ("731",)
    listed = memory.ask("Which parts have a weight over 500?", llm=False)
    assert listed.working.rows == size - 500 and "first 200 of 501" in listed.notes[0]


def test_an_imported_day_answers_in_another_spelling(memory, tmp_path):
    rows = "subject,predicate,object\nInes Varga,born,1984-03-14\nBo Lind,born,1984-03-15\n"
    (tmp_path / "t.csv").write_text(rows)
    memory.import_file(tmp_path / "t.csv")
    assert answers(memory, "Who was born on 14 March 1984?") == ("Ines Varga",)


def test_a_word_in_a_manuals_table_is_no_count_of_anything(memory, tmp_path):
    (tmp_path / "index.csv").write_text(
        "A-M,N-Z\nbackups and budgets,splits and tags\nfees,rates\n"
    )
    (tmp_path / "visits.csv").write_text("day,place\n2026-05-02,Tarn pool\n2026-05-09,Tarn pool\n")
    memory.ingest(tmp_path / "index.csv", tmp_path / "visits.csv")

    assert memory.ask("How often are backups made?", llm=False).refused
    assert memory.ask("How many times did I go to Tarn?", llm=False).answers == ("2",)
