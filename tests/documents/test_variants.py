"""However a file was saved, a memory that reads it gives the clean file's answers."""

import unicodedata

import pytest

from hillock import Memory

SENTENCES = ["Zoë Marchetti lives in Besançon.", "The oven was made by Halvard Ovens."]
SAMPLES = {
    "notes.txt": "House notes\n\n{}\n\n{}\n".format(*SENTENCES),
    "notes.md": "---\ntitle: House notes\n---\n\n## People\n\n{}\n\n- {}\n".format(*SENTENCES),
    "notes.html": "<h1>House notes</h1>\n<p>{}</p>\n<ul>\n<li>{}\n</ul>\n".format(*SENTENCES),
    "facts.csv": (
        "subject,predicate,object\n"
        "Zoë Marchetti,lives in,Besançon\n"
        "the oven,was made by,Halvard Ovens\n"
    ),
}
SAVINGS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "stray spaces": lambda text: text.replace(" in", "\xa0in").replace("\n", " \n").encode(),
}
SHEETS = {
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "tabs": lambda text: text.replace(",", "\t").encode(),
    "title rows": lambda text: f"House facts,,\n,,\n{text}".encode(),
}
CASES = [(name, saving) for name in SAMPLES for saving in SAVINGS]
CASES += [("facts.csv", saving) for saving in SHEETS]


@pytest.mark.parametrize(("name", "saving"), CASES)
def test_a_variant_gives_the_clean_files_answers(tmp_path, name, saving):
    path = tmp_path / name
    path.write_bytes((SAVINGS | SHEETS)[saving](SAMPLES[name]))
    with Memory(tmp_path / "memory.db") as memory:
        (memory.import_file if name == "facts.csv" else memory.ingest)(path)
        questions = ["Where does Zoë Marchetti live?", "Who made the oven?"]
        answers = [memory.ask(question, llm=False).answers for question in questions]
    assert answers == [("Besançon",), ("Halvard Ovens",)]


@pytest.mark.parametrize("saving", SAVINGS | SHEETS)
def test_a_variant_of_a_sheet_gives_the_same_rows(read, saving):
    sheet = "Name,Town,Boat\nZoë,Besançon,Tern\nInes,Porto,Petrel\n"
    blocks = read((SAVINGS | SHEETS)[saving](sheet), "crew.csv").blocks
    assert [block.text for block in blocks] == ["Zoë | Besançon | Tern", "Ines | Porto | Petrel"]
    assert blocks[0].columns == ("Name", "Town", "Boat")
