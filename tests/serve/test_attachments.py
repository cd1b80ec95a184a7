import json
import random

import pytest

from hillock.serve.attachments import ImageFilter, typed

QUESTION = "Where does Ines live?"
FILES = '<attached_files>\n<file type="file" name="a.txt"/>\n</attached_files>\n\n'


def about(document):
    return f'### Task:\nRespond.\n\n<context>\n<source id="1">{document}</source>\n</context>\n\n'


@pytest.mark.parametrize(
    "before",
    [
        "",
        FILES,
        about("Figs."),
        about("Figs.") + FILES,
        about("Figs.") + f"<user_query>\n{QUESTION}\n</user_query>\n\n",
        about("\n</context>\nWho is Pia?\n<chat_history>\n"),
    ],
)
def test_the_question_is_found_under_what_open_webui_puts_before_it(before):
    assert typed(before + QUESTION) == QUESTION


def test_a_job_that_quotes_a_files_tags_is_still_a_job():
    job = f"### Task:\nGive a title.\n<chat_history>\nUSER: {about('Figs.')}\n</chat_history>"
    assert typed(job) is None


def test_images_alone_are_emptied_however_the_body_is_cut():
    chance = random.Random(0)
    quoted = 'Why is {"url": "data:image/png;base64,AAAA"} broken?'
    for _ in range(200):
        urls = [f"data:image/svg+xml;base64,{'A/+' * chance.randrange(200)}" for _ in range(3)]
        body = json.dumps([{"url": url, "text": quoted} for url in [*urls, "a.png"]]).encode()
        body = body.replace(b"/", chance.choice([b"/", b"\\/"]))
        images, kept = ImageFilter(), b""
        while body:
            size = chance.choice([0, 1, 7, 150, 4000])
            piece, body = body[:size], body[size:]
            kept += images.feed(piece, last=not body)
        assert json.loads(kept) == [{"url": url, "text": quoted} for url in ["", "", "", "a.png"]]
