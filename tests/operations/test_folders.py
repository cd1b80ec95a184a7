import json
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from hillock import InputError
from hillock.documents import scans
from hillock.documents.pdf.page import Page
from hillock.documents.pdf.spans import Span
from hillock.operations.ingest import fingerprints, parsing

TOWNS = "# Homes\n\nOrla lives in Tarn.\n\n# Jobs\n\nPim works at Brimco.\n"


def statuses(report):
    return {Path(file.path).name: file.status for file in report.files}


def sentences(memory):
    records = [json.loads(line) for line in memory.export()]
    found = sorted((r["position"], r["text"]) for r in records if r["record"] == "passage")
    return [text for _, text in found]


def test_a_folder_is_read_with_progress_and_one_bad_file_stops_nothing(memory, notes, answers):
    notes.write("a.docx", "not a zip archive")
    notes.write("b.txt", "Orla lives in Tarn.")
    notes.write("photo.png", "")
    notes.write(".git/secret.txt", "Pim works at Brimco.")
    (notes / "loop").symlink_to(notes)
    calls = []

    report = memory.ingest(notes, progress=lambda done, total, path: calls.append((done, total)))

    assert statuses(report) == {"a.docx": "failed", "b.txt": "read", "photo.png": "skipped"}
    assert all(file.detail for file in report.files if file.status != "read")
    assert calls == sorted(calls) and calls[-1] == (3, 3)
    assert answers("Where does Orla live?") == ["Tarn"]
    assert answers("Where does Pim work?") == []


def test_a_file_that_breaks_the_parser_fails_alone(memory, notes, monkeypatch):
    def fragile(extractor, units, title, dated):
        if "Pim" in units[0][0].text:
            raise IndexError("no such token")
        return real(extractor, units, title, dated)

    real = parsing.read_units
    monkeypatch.setattr(parsing, "read_units", fragile)
    notes.write("a.txt", "Pim works at Brimco.")
    notes.write("b.txt", "Orla lives in Tarn.")
    assert statuses(memory.ingest(notes)) == {"a.txt": "failed", "b.txt": "read"}
    assert len(memory.sources()) == 1


def test_globs_similar_names_and_odd_names(memory, notes):
    notes.write("Zoë notes.txt", "Orla lives in Tarn.")
    notes.write("Zoë-notes.txt", "Pim works at Brimco.")
    notes.write("other.md", "Ivo owns Kelmill.")
    notes.write(os.fsdecode(b"Zo\xeb.txt"), "Sefa leads Norvik.")
    report = memory.ingest(notes / "*.txt")
    assert sorted(statuses(report).values()) == ["failed", "read", "read"]
    assert len(memory.sources()) == 2
    with pytest.raises(InputError):
        memory.ingest("")


def test_an_unchanged_file_costs_no_parsing_and_confirms_nothing(memory, notes, parsed):
    path = notes.write("a.md", TOWNS)
    memory.ingest(notes)
    before, parsed[:] = list(memory.facts()), []
    path.touch()
    assert statuses(memory.ingest(notes, path)) == {"a.md": "unchanged"}
    assert parsed == []
    assert list(memory.facts()) == before != []


def test_a_settled_file_is_not_even_opened_but_its_edit_is_seen(memory, notes, monkeypatch):
    monkeypatch.setattr(fingerprints, "_SETTLED_NS", 0)
    path = notes.write("a.txt", "Orla lives in Tarn.")
    memory.ingest(notes)
    with monkeypatch.context() as patch:
        patch.delattr(fingerprints, "of_file")
        assert statuses(memory.sync()) == {"a.txt": "unchanged"}
    times = path.stat()
    path.write_text("Orla lives in Vesk.")
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert statuses(memory.sync()) == {"a.txt": "read"}


def test_an_edit_parses_only_what_changed_and_keeps_the_order(memory, notes, parsed, answers):
    notes.write("a.md", f"{TOWNS}\n# Boats\n\nIvo owns Kelmill.\n")
    memory.ingest(notes)
    kept, parsed[:] = list(memory.facts("Ivo")), []

    notes.write("a.md", "# Boats\n\nIvo owns Kelmill.\n\n" + TOWNS.replace("Tarn", "Vesk"))
    memory.sync()

    assert parsed == ["Orla lives in Vesk."]
    assert sentences(memory) == ["Ivo owns Kelmill.", "Orla lives in Vesk.", "Pim works at Brimco."]
    assert list(memory.facts("Ivo")) == kept
    assert answers("Where does Orla live?") == ["Vesk"]
    assert memory.entities("Tarn") == []


def test_a_fact_keeps_its_id_when_its_neighbour_is_edited(memory, notes, answers):
    notes.write("a.txt", "Orla lives in Tarn. Pim works at Brimco.")
    memory.ingest(notes)
    kept = list(memory.facts("Pim"))
    notes.write("a.txt", "Pim works at Brimco. Ivo owns Kelmill.")
    memory.sync()
    assert list(memory.facts("Pim")) == kept
    assert answers("Where does Orla live?") == []


def test_removing_a_correction_from_a_file_revives_what_it_had_retired(memory, notes, answers):
    notes.write("a.txt", "Orla lives in Tarn.\n\nOrla moved to Vesk.")
    memory.ingest(notes)
    assert answers("Where does Orla live?") == ["Vesk"]
    notes.write("a.txt", "Orla lives in Tarn.")
    memory.sync()
    assert answers("Where does Orla live?") == ["Tarn"]


def test_a_new_date_or_title_reaches_the_sentences_that_did_not_change(memory, notes, answers):
    note = "---\ntitle: {}\ndate: {}\n---\n\nBex arrived yesterday.\n"
    notes.write("a.md", note.format("Visits", "2021-03-10"))
    memory.ingest(notes)
    notes.write("a.md", note.format("Arrivals", "2022-05-02"))
    memory.sync()
    assert answers("When did Bex arrive?") == ["1 May 2022"]
    assert memory.sources()[0].dated == "2022-05-02"
    assert "Visits" not in "".join(memory.export())


def test_sync_follows_renames_deletions_and_new_files(memory, notes, parsed, answers):
    notes.write("a.txt", "Orla lives in Tarn.")
    notes.write("old/b.txt", "Pim works at Brimco.")
    memory.ingest(notes)
    parsed.clear()
    (notes / "a.txt").rename(notes / "renamed.txt")
    shutil.rmtree(notes / "old")
    notes.write("new/c.txt", "Ivo owns Kelmill.")

    assert statuses(memory.sync()) == {"renamed.txt": "moved", "b.txt": "removed", "c.txt": "read"}
    assert parsed == ["Ivo owns Kelmill."]
    cited = memory.ask("Where does Orla live?", llm=False).evidence
    assert [citation.source for citation in cited] == [str(notes / "renamed.txt")]
    assert answers("Where does Pim work?") == []


def test_a_fact_outlives_one_of_its_two_files(memory, notes, answers):
    notes.write("a.txt", "Sefa leads Norvik.")
    notes.write("b.txt", "Sefa leads Norvik.")
    memory.ingest(notes)
    (notes / "a.txt").unlink()
    assert statuses(memory.sync()) == {"a.txt": "removed", "b.txt": "unchanged"}
    assert answers("Who leads Norvik?") == ["Sefa"]


@pytest.mark.parametrize("mount_point_stays", [False, True])
@pytest.mark.parametrize("given", ["", "a.txt"])
def test_an_unmounted_folder_erases_nothing(memory, notes, answers, given, mount_point_stays):
    notes.write("a.txt", "Orla lives in Tarn.")
    memory.ingest(notes / given)
    away = notes.rename(notes.with_name("away"))
    if mount_point_stays:
        notes.mkdir()

    (report,) = memory.sync().files
    assert report.status == "skipped" and "unmounted" in report.detail
    assert answers("Where does Orla live?") == ["Tarn"]
    away.replace(notes)
    assert statuses(memory.sync()) == {"a.txt": "unchanged"}


def test_an_empty_folder_below_the_root_is_a_mount_point_if_the_file_was_on_another_disk(notes):
    notes.write("a.txt", "")
    (notes / "usb").mkdir()
    here = notes.stat().st_dev
    assert fingerprints.unmounted(notes / "usb/b.txt", f"{here + 1}:7", [notes]) == notes / "usb"
    assert fingerprints.unmounted(notes / "usb/b.txt", f"{here}:7", [notes]) is None
    marked = fingerprints.marked(str(here), awaits_ocr=True)
    assert fingerprints.unmounted(notes / "usb/b.txt", marked, [notes]) is None


def test_a_file_that_another_process_stores_first_is_stored_once(memory, open_memory, notes):
    def race(done, total, path):
        if len(calls) == 1:  # a.txt has been planned, and not yet stored
            open_memory().ingest(notes / "a.txt")
        calls.append(path)

    calls = []
    notes.write("a.txt", "Orla lives in Tarn.")
    notes.write("b.txt", "Pim works at Brimco.")
    assert statuses(memory.ingest(notes, progress=race)) == {"a.txt": "unchanged", "b.txt": "read"}
    assert memory.stats().sentences == 2


def test_workers_store_what_one_process_would(open_memory, notes, monkeypatch):
    for number in range(6):
        notes.write(f"{number}.md", TOWNS + f"\n# Gear\n\nLocker {number} holds skis.\n")
    alone, shared = open_memory("alone.db"), open_memory("shared.db")
    alone.ingest(notes)
    monkeypatch.setattr(parsing, "PARALLEL_CHARS", 1)
    monkeypatch.setattr(parsing, "PIECE_CHARS", 1_000)
    monkeypatch.setattr(parsing, "_workers", lambda: 2)
    monkeypatch.setattr(parsing, "read_units", None)  # only the workers can parse now
    assert not shared.ingest(notes).failed
    assert list(shared.facts()) == list(alone.facts()) != []


def test_a_page_put_in_front_shifts_the_citations_of_unparsed_sentences(memory, notes, parsed):
    def write(*pages):
        pdf = Canvas(str(notes / "a.pdf"))
        pdf.setTitle("Neighbours")
        for text in pages:
            pdf.drawString(72, 400, text)
            pdf.showPage()
        pdf.save()
        parsed.clear()
        memory.ingest(notes)
        return [citation.page for citation in next(memory.facts("Orla")).citations]

    assert write("Orla lives in Tarn.") == [1]
    assert write("Pim works at Brimco.", "Orla lives in Tarn.") == [2]
    assert parsed == ["Pim works at Brimco."]


@pytest.mark.parametrize("settled_ns", [0, 10**12], ids=["settled", "fresh"])
@pytest.mark.parametrize("moved", ["never", "before", "after"])
def test_unread_picture_pages_are_read_once_ocr_is_there(
    memory, notes, monkeypatch, moved, settled_ns
):
    def sync(ocr, move=False):
        monkeypatch.setattr(scans, "is_installed", lambda: ocr)
        if move:
            (notes / "old").rename(notes / "new")
        found = statuses(memory.sync())
        assert found["typed.pdf"] == "unchanged"
        return found["a.pdf"]

    (notes / "old").mkdir()
    for name, text in (("old/a.pdf", "Orla lives in Tarn."), ("typed.pdf", "Ivo owns Kelmill.")):
        pdf = Canvas(str(notes / name))
        pdf.drawString(72, 400, text)
        if name == "old/a.pdf":
            pdf.showPage()
            pdf.drawInlineImage(Image.new("L", (40, 40)), 72, 400)
        pdf.save()
    seen = Page(2, 800, [Span("Pim works at Brimco.", 72, 180, 400, 12)])
    monkeypatch.setattr(scans, "pdf_pages", lambda *_: [seen])
    monkeypatch.setattr(scans, "is_installed", lambda: False)
    monkeypatch.setattr(fingerprints, "_SETTLED_NS", settled_ns)
    memory.ingest(notes)

    (notes / "old/a.pdf").touch()
    assert sync(ocr=False) == "unchanged"
    assert sync(ocr=False, move=moved == "before") in ("moved", "unchanged")
    assert sync(ocr=True, move=moved == "after") == "read"
    assert sync(ocr=True) == sync(ocr=False) == "unchanged"
    assert {"Orla lives in Tarn.", seen.spans[0].text} < set(sentences(memory))
