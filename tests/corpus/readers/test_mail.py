import base64
import gzip
import mailbox
import random
from email.message import EmailMessage

import pytest

from rarevec import FileError
from tests.corpus.readers.samples import MBOX
from tests.files.older_texts import OLDER_TEXTS
from tests.saved_files import read_documents as read


def message(subject, text, **how):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = "a@example.org", "b@example.org", subject
    made.set_content(text, **how)
    return made


@pytest.mark.parametrize("saved", [MBOX, gzip.compress(MBOX.replace(b"\n", b"\r\n"))])
def test_a_mailbox(write, saved):
    assert read(write("a.txt", saved)) == [
        ("Café notes", "The café isn’t open. From here we walk."),
        ("Reeds", "Reeds hide otters."),
    ]


def test_what_python_writes_to_a_mailbox(tmp_path):
    chance, box, expected = random.Random(1), mailbox.mbox(tmp_path / "a"), []
    for _ in range(40):
        subject, text = (" ".join(chance.choices(["цапля", "=", "a:", "--"], k=30)) for _ in "ab")
        charset = chance.choice(["utf-8", "koi8-r", "windows-1251"])
        encoding = chance.choice(["8bit", "base64", "quoted-printable"])
        made = message(subject, text, charset=charset, cte=encoding)
        if chance.random() < 0.5:
            made.add_alternative(f"<p>{text}</p>", subtype="html")
        if chance.random() < 0.5:
            made.add_attachment("attached", filename="a.txt")
        box.add(made)
        expected.append((subject, text))
    box.close()
    assert read(tmp_path / "a") == expected


def test_every_part_that_is_shown_is_read(write):
    made = message("Birds", " ")
    made.add_alternative("<style>p{}</style><p>One</p>", subtype="html")
    made.add_attachment(b"\0\1", maintype="image", subtype="png", disposition="inline")
    made.add_attachment("BEGIN:VCALENDAR", subtype="calendar", disposition="inline")
    made.add_attachment("Two", subtype="markdown", disposition="inline")
    made.add_attachment(message("Forwarded", "Three"))
    assert read(write("a", made.as_bytes())) == [("Birds", "One Two Three")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_message_that_was_saved_as_text(write, encoding):
    text = "From: a@example.org\nSubject: Café\n\nA naïve heron"
    assert read(write("a", text.encode(encoding))) == [("Café", "A naïve heron")]


def test_one_message_is_never_split(write):
    text = "From Mon 7 Jan 2019 10:00 we count."
    saved = message("A", text).as_bytes()
    stored_by_apple = b"%d   \n%s<plist>flags</plist>" % (len(saved), saved)
    assert read(write("a", saved)) == read(write("b", stored_by_apple)) == [("A", text)]


def test_flowed_lines_are_joined(write):
    kind = "Content-Type: text/plain; format=flowed; delsp=yes"
    assert read(write("a", f"From: a@example.org\n{kind}\n\nA her \non\n")) == [("", "A heron")]


def test_spaces_at_the_ends_of_lines_do_not_stop_decoding(write):
    saved = message("A", "A naïve heron " * 9, cte="quoted-printable").as_bytes()
    assert read(write("a", saved.replace(b"\n", b"  \n").replace(b"\n  \n", b"\n\n"))) == [
        ("A", " ".join(["A naïve heron"] * 9))
    ]


def test_an_unnamed_encoding_is_reported_and_can_be_named(write, monitor):
    path = write("a", "From: a@example.org\nSubject: Café\n\nA naïve heron".encode("cp1252"))
    read(path, monitor)
    assert monitor.warnings[0].settings == ("encoding",)
    assert read(path, encoding="cp1252") == [("Café", "A naïve heron")]


@pytest.mark.parametrize(("encoding", "text"), OLDER_TEXTS)
def test_a_subject_and_a_body_that_name_no_encoding(write, monitor, encoding, text):
    subject, text = " ".join(text.split()[:2]), text.strip()
    saved = f"From: a@example.org\nSubject: {subject}\n\n{text}".encode(encoding)
    assert read(write("a", saved), monitor) == [(subject, " ".join(text.split()))]


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-8"])
def test_a_bare_subject_is_in_the_encoding_of_its_body_unless_it_is_utf8(write, monitor, encoding):
    head = "From: a@example.org\nSubject: Ёж\nContent-Type: text/plain; charset=koi8-r\n\n"
    saved = head.encode(encoding) + "ива".encode("koi8-r")
    assert read(write("a", saved), monitor) == [("Ёж", "ива")]


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("gb2312", "gbk", "喆人"),
        ("iso-8859-1", "cp1252", "Don’t swim"),
        ("windows-874", "cp874", "นาก"),
        ("x-sjis", "cp932", "①さぎ"),
        ("UTF-7", "utf-7", "Café"),
        ("koi8-r*ru", "koi8-r", "цапля"),
        ("unknown-8bit", "cp1251", "Выдра плывёт мимо ивы"),
    ],
)
def test_a_label_means_the_same_in_a_subject_as_in_a_body(write, monitor, label, encoding, text):
    data = text.encode(encoding)
    # The cut may fall inside a character.
    words = [f"=?{label}?B?{base64.b64encode(part).decode()}?=" for part in (data[:3], data[3:])]
    head = f"From: a@example.org\nSubject: Re: {words[0]}\n {words[1]} (2)\n"
    saved = f"{head}Content-Type: text/plain; charset={label}\n\n".encode() + data
    assert read(write("a", saved), monitor) == [(f"Re: {text} (2)", text)]


def test_a_subject_that_cannot_be_decoded_is_kept(write):
    saved = "From: a@example.org\nSubject: =?utf-8?B?a?=\n\nA heron"
    assert read(write("a", saved)) == [("=?utf-8?B?a?=", "A heron")]


def test_a_dialogue_is_not_a_message(write):
    text = "From: a@example.org\nHeron: I wait.\nOtter: I swim.\n"
    assert read(write("a", text)) == [("", " ".join(text.split()))]


def test_parts_nested_without_end(write):
    with pytest.raises(FileError, match="nested too deep"):
        read(write("a", "From: a@example.org\n" + "Content-Type: message/rfc822\n\n" * 2000))
