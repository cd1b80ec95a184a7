"""A mail is its sender's turn. What it quotes, forwards or carries is somebody else's."""

import io
from datetime import date
from email.message import EmailMessage
from html import escape
from textwrap import indent

import docx
import pytest

from hillock import LeftOut, documents
from hillock.documents.talk import enclosures
from hillock.documents.walk import find_files
from hillock.errors import InputError

DAY = date(2025, 3, 14)


def letter(body, sender="Milo Hart <milo@example.org>", day=14, subject="Re: Rent is due", more=""):
    return f"From: {sender}\nDate: {day} Mar 2025 10:00 +0000\nSubject: {subject}\n{more}\n{body}\n"


OLD = "The rent is £450 from the first of April."


@pytest.mark.parametrize(
    ("body", "more"),
    [
        (f"It is £500.\n\nOn 3 Mar 2025, Ada <ada@example.org>\nwrote:\n\n> {OLD}", ""),
        (f"Ada wrote:\n> {OLD}\n\nIt is £500.", ""),
        (f"It is £500.\n\nAm 03.03.2025 um 10:00 schrieb Ada:\n> {OLD}", ""),
        (f"It is £500.\n\n> Le 3 mars 2025 à 10:00, Ada <a@example.org> a écrit :\n>\n> {OLD}", ""),
        (f"<p>It is £500.<blockquote>{OLD}</blockquote>", "Content-Type: text/html\n"),
    ],
    ids=range(5),
)
def test_what_a_reply_quotes_is_not_its_senders_and_is_reported(read, body, more):
    document = read(letter(body, more=more), "a.eml")
    assert [(b.speaker, b.text, b.said) for b in document.blocks] == [
        ("Milo Hart", "It is £500.", DAY)
    ]
    assert (document.title, document.dated) == ("Rent is due", DAY)
    assert document.left_out[0] == LeftOut("quoted message", 1, 9)


ADA = "Ada Quill <a@example.org>"
HEADERS = {
    "Outlook": "From: Ada Quill\nSent: 3 March 2025\nTo: Milo",
    "Outlook, bare comma": "From: Quill, Ada [mailto:a@example.org]\nSent: 3 March 2025\nTo: Milo",
    "German": f"Von: {ADA}\nGesendet: Montag, 3. März 2025 10:00\nAn: Milo\nBetreff: Rent is due",
    "French": "De : Ada Quill\nEnvoyé : lundi 3 mars 2025 10:00\nÀ : Milo\nObjet : Rent is due",
    "Finnish": "________________\nLähettäjä: Ada Quill\nLähetetty: 3.3.2025 10.00\nKopio: Bo",
    "Gmail": f"---------- Forwarded message ---------\nFrom: {ADA}\nDate: Mon, Mar 3, 2025 at "
    "10:00 AM\nSubject: Rent is due\nTo: Bo <b@example.org>,\nMilo <m@example.org>",
    "Thunderbird": "-------- Forwarded Message --------\nSubject: \tRent is due\n"
    f"Date: \tMon, 3 Mar 2025 10:00:00 +0000\nFrom: \t{ADA}\nTo: \tm@example.org",
}


@pytest.mark.parametrize("subject", ["AW: ", "Re: ", "[EXTERNAL] FW: ", "WG: [EXT] RE: "])
@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("as_page", [False, True])
def test_a_message_under_a_header_is_its_own_writers(read, subject, header, as_page):
    body, more = f"See below.\n\n{HEADERS[header]}\n\n{OLD}", "Content-Type: text/plain\n"
    if as_page:
        body = "<p>" + escape(body).replace("\n\n", "<p>").replace("\n", "<br>")
        more = "Content-Type: text/html; charset=utf-8\n"
    document = read(letter(body, subject=f"{subject}Rent is due", more=more), "a.eml", "Milo Hart")
    assert [(b.speaker, b.by_user, b.text) for b in document.blocks] == [
        ("Ada Quill", False, OLD),
        ("Milo Hart", True, "See below."),
    ]
    assert (document.blocks[0].headings[0], document.left_out) == ("Rent is due", ())


def test_apple_mail_forwards_behind_quote_marks(turns):
    quote = f"From: {ADA}\nSubject: Rent\nDate: 3 March 2025 at 10:00:00 GMT\nTo: Milo\n\n{OLD}"
    body = f"See below.\n\nBegin forwarded message:\n\n{indent(quote, '> ', bool)}\n\nThat is all."
    assert turns(letter(body, subject="Fwd: Rent"), "a.eml") == [
        ("Ada Quill", OLD),
        ("Milo Hart", "See below."),
        ("Milo Hart", "That is all."),
    ]


@pytest.mark.parametrize(
    ("subject", "opening"), [("Re: Rent", "-----Original Message-----\n"), ("Fwd: Rent", "\n> ")]
)
def test_an_earlier_message_with_no_sender_is_nobodys(turns, subject, opening):
    found = turns(letter(f"See below.\n{opening}{OLD}", subject=subject), "a.eml")
    assert found == [("Someone", OLD), ("Milo Hart", "See below.")]


@pytest.mark.parametrize(
    "fields",
    [
        "From: Hull\nDate: 3 March 2025 10:00\nTo: Leeds",
        "Guest: Ada\nArrival: 3 March 2025 14:00\nRoom: 4",
    ],
)
def test_a_mails_own_fields_are_no_header(turns, fields):
    found = turns(letter(f"Booked.\n\n{fields}\n\nBring a coat."), "a.eml")
    assert [speaker for speaker, _ in found] == ["Milo Hart"] * 5


def mbox(*letters):
    return "".join(f"From 17@xxx Fri Mar 14 10:00:00 +0000 2025\n{one}\n" for one in letters)


def test_a_quoted_message_that_the_mailbox_holds_is_read_once(turns, left_out):
    def thread(quoted):
        return mbox(letter(OLD, ADA, 3), letter(f"Fine.\n\n{HEADERS['German']}\n\n{quoted}"))

    assert turns(thread(OLD), "a.mbox") == [("Ada Quill", OLD), ("Milo Hart", "Fine.")]
    assert left_out(thread(OLD), "a.mbox") == {"quoted message": 1}
    assert len(turns(thread(OLD.replace("450", "470")), "a.mbox")) == 3


@pytest.mark.parametrize(
    ("flag", "kind"),
    [
        ("X-Gmail-Labels: Spam,Category Promotions,Unread", "spam message"),
        ("X-Gmail-Labels: Archived,Trash,\n Opened", "deleted message"),
        ("X-Gmail-Labels: Drafts", "draft"),
        ("X-Status: AD", "deleted message"),
        ("X-Mozilla-Status: 0009", "deleted message"),
        ("X-Mozilla-Status2: 00200000", "deleted message"),
    ],
)
def test_what_was_thrown_away_or_never_sent_is_no_evidence(texts, left_out, flag, kind):
    kept = "X-Gmail-Labels: Inbox,Spam reports\nX-Status: A\nX-Mozilla-Status: 0001\n"
    box = mbox(letter("It is £9.", more=f"{flag}\n"), letter("It is £500.", more=kept))
    assert (texts(box, "a.mbox"), left_out(box, "a.mbox")) == (["It is £500."], {kind: 1})


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_apple_mails_export_is_read_with_any_line_ends(tmp_path, line_end):
    (folder := tmp_path / "Rent.mbox").mkdir()
    box = mbox(letter("It is loud.\n\nFrom now on it is shut."), letter("It is late."))
    (folder / "mbox").write_bytes(box.replace("\n", line_end).encode())
    (folder / "table_of_contents").write_bytes(b"\0\r\xbb")
    (found,) = find_files([folder])
    assert [block.text for block in documents.read(found.path).blocks] == [
        "It is loud.",
        "From now on it is shut.",
        "It is late.",
    ]


def message(text="See the terms."):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Milo Hart <milo@example.org>", "Mooring"
    mail["Date"] = "Fri, 14 Mar 2025 10:00:00 +0000"
    mail.set_content(text)
    return mail


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_body_goes_on_after_an_inline_photo(texts, left_out, subtype):
    mail = message()
    mail.set_content("Here is the gate.", subtype)
    mail.add_attachment(b"\xff\xd8", "image", "jpeg", disposition="inline", cid="<a@b>")
    mail.add_attachment("The code is 4471.", subtype, disposition="inline")
    assert texts(bytes(mail), "a.eml") == ["Here is the gate.", "The code is 4471."]
    assert left_out(bytes(mail), "a.eml") == {"inline picture": 1}


@pytest.mark.parametrize(
    ("plain", "page"),
    [
        ("", "<p>It is £500."),
        ("To see this message, please open it in a program that shows HTML.", "<p>It is £500."),
        ("It is £500.", "<img src='cid:a'>"),
    ],
)
def test_the_body_is_the_one_that_a_person_sees(texts, plain, page):
    mail = message(plain)
    mail.add_alternative(page, "html")
    assert texts(bytes(mail), "a.eml") == ["It is £500."]


def with_attachments(**files):
    mail = message()
    for suffix, content in files.items():
        mail.add_attachment(content, "application", "octet-stream", filename=f"../terms.{suffix}")
    return bytes(mail)


def word(text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def test_attachments_are_read_as_their_formats_under_the_mail(read, left_out):
    files = {
        "docx": word("I keep bees."),
        "csv": b"Boat,Berth\nTern,12\nSkua,9\n",
        "txt": b"[10:32] Bo: I moved.\n[10:33] Dee: Did you?",
        "zip": b"PK",
        "pdf": b"%PDF-1.4 cut short",
    }
    blocks = read(mail := with_attachments(**files), "a.eml", "Milo Hart").blocks
    assert [(b.stored_kind, b.text, b.by_user, *b.headings[1:]) for b in blocks] == [
        ("own turn", "See the terms.", True),
        ("prose", "I keep bees.", False, "Attachment terms.docx"),
        ("row", "Tern | 12", False, "Attachment terms.csv"),
        ("row", "Skua | 9", False, "Attachment terms.csv"),
        ("turn", "I moved.", False, "Attachment terms.txt"),
        ("turn", "Did you?", False, "Attachment terms.txt"),
    ]
    assert {block.headings[0] for block in blocks} == {"From Milo Hart, 14 March 2025"}
    assert blocks[1].writer == "Someone"
    assert left_out(mail, "a.eml") == {"unsupported attachment": 1, "unreadable attachment": 1}


def test_attachments_share_the_limit_of_one_file(texts, left_out, monkeypatch):
    monkeypatch.setattr(enclosures, "MAX_FILE_BYTES", 20)
    mail = with_attachments(txt=b"It is loud.", md=b"It is very late.")
    assert texts(mail, "a.eml") == ["See the terms.", "It is loud."]
    assert left_out(mail, "a.eml") == {"over-limit attachment": 1}


def test_an_attachment_is_found_with_its_mail_and_erased_with_it(memory, tmp_path, in_bytes):
    (path := tmp_path / "a.eml").write_bytes(with_attachments(docx=word("Zelmar built the pier.")))
    memory.ingest(path)
    (citation,) = memory.ask("Who built the pier?", llm=False).evidence
    assert (citation.source, citation.quote) == (str(path), "Zelmar built the pier.")
    assert "terms.docx" in citation.heading
    memory.forget(source=str(path))
    assert not in_bytes(memory, "Zelmar", "terms.docx")


def test_a_mailbox_is_read_oldest_first_in_each_mails_own_encoding(read):
    coded = "Content-Type: text/plain; charset=iso-8859-2\n"
    coded += "Content-Transfer-Encoding: quoted-printable\n"
    letters = [
        letter(f"> {OLD}\n\n>From =A3=F3d=BC.", more=coded).replace("£", "=A3"),
        letter(OLD, '"Quill, Ada" <a@example.org>', 3),
    ]
    document = read("".join(f"From x\n{one}\n" for one in letters), "a.mbox", "a@example.org")
    assert [(b.speaker, b.by_user, b.text) for b in document.blocks] == [
        ("Ada Quill", True, OLD),
        ("Milo Hart", False, "From Łódź."),
    ]
    assert document.warnings == ()


@pytest.mark.parametrize(
    "bad",
    [letter("\0\1" * 50), letter("x", more="Content-Type: text/plain; " + "(" * 2_000 + "\n")],
    ids=["binary", "malformed"],
)
def test_one_unreadable_message_does_not_cost_a_mailbox_the_others(read, bad):
    letters = [letter("It is loud."), bad, letter("It is late.")]
    document = read("".join(f"From x\n{one}\n" for one in letters), "a.mbox")
    assert [block.text for block in document.blocks] == ["It is loud.", "It is late."]
    assert document.left_out == (LeftOut("damaged message", 1),)
    with pytest.raises(InputError, match="no readable mail"):
        read(f"From x\n{bad}", "a.mbox")


@pytest.mark.parametrize(
    ("charset", "written", "name"),
    [
        ("iso-2022-jp", "iso-2022-jp", "田中"),
        ("iso-8859-1", "cp1252", "O’Hara"),
        ("us-ascii", "utf-8", "Łukasz"),
        ("no-such-charset", "utf-8", "Łukasz"),
    ],
)
def test_a_mail_is_read_in_its_charset(turns, charset, written, name):
    text = f"From: Milo <m@example.org>\nContent-Type: text/plain; charset={charset}\n\nAsk {name}."
    assert turns(text.encode(written), "a.eml") == [("Milo", f"Ask {name}.")]
