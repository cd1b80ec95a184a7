import pytest

from hillock.documents.triples import read_triples
from hillock.errors import InputError

ROWS = [("Zoë", "lives in", "Leeds, England"), ("Oven", "cost", "4.20")]
HEADER = "subject,predicate,object\n"
CLEAN = HEADER + 'Zoë,lives in,"Leeds, England"\nOven,cost,4.20\n'
RECORDS = [
    '{"subject": "Zoë", "predicate": "lives in", "object": "Leeds, England"}',
    '{"Object": 4.20, "Subject": "Oven", "Predicate": "cost", "note": {}}',
]


@pytest.fixture
def triples(tmp_path):
    def triples(content):
        path = tmp_path / "facts.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_triples(path))

    return triples


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n,,\n", ",,\n")),
        "sep=;\nSubject;PREDICATE;Object\nZoë;lives in;Leeds, England\nOven;cost;4.20",
        'subject\tpredicate\tobject\nZoë\tlives in\t"Leeds, England"\nOven\tcost\t4.20',
        'id, object, relation, subject\n1, "Leeds, England", lives in, Zoë\n2, 4.20 , cost, Oven',
        f'Our "facts, so far\n\n{CLEAN}# the end, at last\n{HEADER}',
        f"```csv\n{CLEAN}```\n",
        "\n\n".join(RECORDS),
        "[\n" + ",\n".join(RECORDS).replace(', "', ',\n  "') + "\n]",
    ],
)
def test_ordinary_ways_of_saving_give_the_same_rows(triples, content):
    assert [row[1:] for row in triples(content)] == ROWS


def test_quote_marks_in_an_unquoted_tsv_are_text(triples):
    values = ['"Big Jo" Reed', '"Heroes"', '"open', 'a 12"']
    content = "subject\tpredicate\tobject\n" + "".join(f"a\tb\t{value}\n" for value in values)
    assert [row[3] for row in triples(content)] == values


def test_a_quoted_tsv_is_unquoted_and_its_lines_are_counted(triples):
    content = 'subject\tpredicate\tobject\na\tb\t"""Big Jo""\nReed"\nc\td\te\n'
    assert triples(content) == [(2, "a", "b", '"Big Jo" Reed'), (4, "c", "d", "e")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"Title\n{CLEAN}Ines,,Porto", "line 5: .* no predicate"),
        (f"{CLEAN}Ines,lives in,Porto, Portugal", "line 4: the row has 4 cells"),
        (f'{CLEAN}Ines,lives in,"Porto\na,b,c\n', "line 4: .* Close each quoted cell"),
        (f"{CLEAN}a,b,{'c' * 6_000}", "line 4: .* over 5,000"),
        ("subject,predicate,object,Object\n", "line 1: two columns"),
        ("name,town,age\nInes,Porto,40", "no header row"),
        (f'{RECORDS[0]}\n\n{{"subject": "a"\n{RECORDS[1]}', "line 3: not valid JSON"),
        (f'{RECORDS[0]}\n{{"subject": "a"}}', "line 2: expected an object"),
        ('{"subject": "a", "predicate": "b", "object": null}', "line 1: .* no object"),
        ("\n", "is empty"),
    ],
    ids=range(10),
)
def test_a_bad_row_is_named_by_its_line(triples, content, message):
    with pytest.raises(InputError, match=message):
        triples(content)
