"""Chats, transcripts and replies lose their senders, and what only looks like them stays."""

import io

import docx
import pytest

from rarevec import Extra, FileError, Monitor, ReadOptions
from rarevec.corpus.files import CorpusFiles
from rarevec.file_kinds import plausible_kinds
from tests.saved_files import read_documents as read

TURNS = [
    ("Ana Reed", "The heron is back"),
    ("Ben de Wit", "Mind this: it bites"),
    ("Ana Reed", "See you at 10:30"),
    ("Ben de Wit", "Bring the net"),
]
SAID = " ".join(said for _, said in TURNS)
LAYOUTS = {
    "android": "03/02/2024, 09:1{n} - {who}: {said}",
    "android-us": "2/3/24, 9:1{n}\u202fPM - {who}: {said}",
    "android-german": "03.02.24, 9:1{n} nachm. - {who}: {said}",
    "android-spanish": "3/2/24 9:1{n}\xa0p.\xa0m. - {who}: {said}",
    "android-french": "03/02/2024 à 09:1{n} - {who}: {said}",
    "android-canadian": "2024-02-03, 09 h 1{n} - {who}: {said}",
    "android-chinese": "2024/2/3 下午9:1{n} - {who}: {said}",
    "android-number": "03-02-2024 09:1{n} - \u202a+31 6 1234 5678\u202c: {said}",
    "iphone": "[03/02/2024, 09:1{n}:07] ~\u202f{who}: {said}",
    "iphone-finnish": "\u200e[3.2.2024 klo 9.1{n}.07] {who}: {said}",
    "web": "[09:1{n}, 3/2/2024] {who}: {said}",
    "irc": "[09:1{n}] <{nick}> {said}",
    "irssi": "09:1{n} <@{nick}> {said}\n09:1{n} -!- eel [~e@example.org] has joined #marsh",
    "hexchat": "Feb 03 09:1{n}:07 <{nick}>\t{said}\nFeb 03 09:1{n}:08 *\teel has joined",
    "irc-untimed": "<{nick}> {said}",
    "weechat": "2024-02-03 09:1{n}:07\t{nick}\t{said}\n2024-02-03 09:1{n}:08\t-->\teel has joined",
    "pidgin": "(09:1{n}:07 AM) {nick}: {said}",
    "zoom-chat": "09:1{n}:07 From {who} to Everyone:\n\t{said}",
    "zoom-old-chat": "09:1{n}:07\t From  {who} : {said}",
    "zoom-cloud-chat": "00:1{n}:07\t{who}:\t{said}",
    "zoom-captions": "[{who}] 09:1{n}:07\n{said}\n",
    "teams": "{who}   0:0{n}\n{said}\n",
    "teams-old": "0:0:{n}.0 --> 0:0:{n}.900\n{who}\n{said}",
    "timed-speaker": "{who} (00:0{n}): {said}",
    "slack-copy": "{who}  9:1{n} AM\n{said}",
    "discord": "[03-Feb-24 09:1{n} PM] {who}\n{said}\n",
    "telegram-copy": "{who}, [03.02.2024 09:1{n}]\n{said}\n",
    "zoom-vtt": "{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{who}: {said}\n",
    "voices": "00:0{n}.000 --> 00:0{n}.900\n<v {who}>{said}</v>\n",
}


def chat(layout):
    turns = (
        layout.format(n=n, who=who, nick=who[:3].lower(), said=said)
        for n, (who, said) in enumerate(TURNS)
    )
    return "\n".join(turns) + "\n"


def words(path, monitor=None, **options):
    return " ".join(text for _, text in read(path, monitor, **options))


@pytest.mark.parametrize("name", LAYOUTS)
def test_only_what_was_said_is_read(write, name):
    path = write("a.txt", chat(LAYOUTS[name]).replace("\n", "\r\n").encode("utf-8-sig"))
    assert words(path) == SAID
    assert plausible_kinds(path) == ["corpus"]
    assert words(path, keep=[Extra.SENDERS]).lower().count("31" if "number" in name else "ana") > 1


@pytest.mark.parametrize("name", ["teams", "teams-old"])
def test_a_transcript_in_word(write, name):
    document = docx.Document()
    for paragraph in ["Weekly", *chat(LAYOUTS[name]).split("\n\n")]:
        document.add_paragraph(paragraph)
    document.save(saved := io.BytesIO())
    assert words(write("a.docx", saved.getvalue())) == f"Weekly {SAID}"


def test_notices_go_and_messages_name_their_lines(write):
    lines = [
        "Ana made the group “Marsh”",
        "Ana: Two lines\nof _real_ news",
        "Ben: <Medien ausgeschlossen>",
        "Ben: \u200eimage absente",
        "Ana: IMG-1.jpg (file attached)\nMy otter",
        "Ben: This message was deleted",
        "Ana: @4470000000 a <3 b <This message was edited>",
    ]
    path = write("a", "".join(f"3/2/24, 09:15 - {line}\n" for line in lines))
    pieces = [piece for _, piece in CorpusFiles.find(path).documents("", Monitor())]
    assert [(piece.text, piece.place, piece.continues) for piece in pieces] == [
        ("Two lines\nof real news\n", "line 2", False),
        ("My otter\n", "line 6", True),
        ("a <3 b\n", "line 9", True),
    ]
    assert "made the group" in words(path, keep=[Extra.NOTICES])


UNTOUCHED = {
    "play": "HERON: Who stirs the reeds?\nOTTER: None but I.\nHERON: Then go.\nOTTER: I go.\n" * 5,
    "poem": "".join(
        f"The tide came {n} times to the door\nSing low, my love: sing low\n\n" for n in range(9)
    ),
    "glossary": "".join(f"{term}: a part of a marsh\n" for term in ("reed", "fen", "carr") * 3),
    "log": "".join(f"03/02/2024, 0{n}:00 - Wind rose and we reefed the sails.\n" for n in range(9)),
    "log-with-notes": "3/2/24 09:00 Note: fog.\n3/2/24 10:00 We sailed.\n3/2/24 11:00 Calm.\n" * 4,
    "levels": "2024-02-03 09:00:01 INFO: It ran.\n2024-02-03 09:00:02 ERROR: It broke.\n" * 4,
    "timetable": "09:00 Welcome: the chair\n09:30 Herons: a talk\n10:00 Otters: a film\n",
    "verses": "".join(f"3:1{n} And the waters rose, and he said: go.\n" for n in range(9)),
    "prepared": "<s> the heron waits </s>\n<unk> flies\n" * 5,
}


@pytest.mark.parametrize("name", UNTOUCHED)
def test_a_refrain_a_play_and_their_like_stay(write, monitor, name):
    assert words(write("a.txt", UNTOUCHED[name]), monitor) == " ".join(UNTOUCHED[name].split())


def test_a_film_keeps_its_colons_and_its_refrain(write):
    cues = ["ANA: Look: a heron.", "[Music]", "Remember: it bites.", *["Row On\nrow on"] * 2, "Go"]
    text = "".join(f"00:0{n}.0 --> 00:0{n}.5\n{cue}\n\n" for n, cue in enumerate(cues))
    assert (
        words(write("a", text))
        == "Look: a heron. Remember: it bites. " + "Row On row on " * 2 + "Go"
    )


def test_a_file_that_is_said_to_be_a_chat_and_is_none(write):
    with pytest.raises(FileError, match="a time and a sender"):
        read(write("a", UNTOUCHED["play"]), format="chat")


def mail(text):
    return f"From: a@example.org\nSubject: Re\n\n{text}"


@pytest.mark.parametrize(
    "attribution",
    [
        "On Sat, 3 Feb 2024 at 09:15, Ana Reed <ana@example.org> wrote:",
        "On Sat, Feb 3, 2024 at 9:15 AM Ana Reed <\nana@example.org> wrote:\n",
        "On Sat, Feb 3, 2024 at 9:15 AM Ana Reed <ana@example.org>\nwrote:",
        "> On 3 Feb 2024, at 09:15, Ana Reed <ana@example.org> wrote:\n>",
        "Am 03.02.24 um 09:15 schrieb Ana Reed:",
        "Le 03/02/2024 à 09:15, Ana Reed a écrit\xa0:",
        "Ana Reed <ana@example.org> kirjoitti:",
        "Ana Reed writes:",
        "2024-02-03 9:15 GMT+01:00 Ana Reed <ana@example.org>:",
        "-- \nBen de Wit\nWarden\n",
        "-----Original Message-----\nFrom: Ana\nSent: Saturday, February 3, 2024 9:15 AM\n"
        "To: Ben\nSubject: Hi\n",
        "________________\nVon: Ana\nGesendet: 3. Februar 2024 09:15\nAn: Ben;\nEel\nBetreff: Hi\n",
    ],
)
def test_a_reply_loses_its_attribution(write, attribution):
    path = write("a", mail(f"It is back.\n\n{attribution}\n> Where is it?\n"))
    assert words(path).replace("> ", "") == "It is back. Where is it?"
    assert len(words(path, keep=[Extra.SENDERS])) > len(attribution)


@pytest.mark.parametrize(
    "text",
    [
        "The manual says:\n> Oil it.",
        "As the poet wrote:\nSing low.",
        "Send these to ana@example.org by 3 Feb 2024:\nnets and ropes",
        "When: 3 Feb 2024 09:15\nWhere: the hide\nAsk: ana@example.org",
        "From: the weir\nTo: the sea\nBy: boat",
    ],
)
def test_the_prose_of_a_mail_stays(write, text):
    assert words(write("a", mail(text))) == " ".join(text.split())


def test_a_message_names_its_place(write):
    box = f"From a Sat Feb  3 09:15:00 2024\n{mail('Reeds')}\n\n" * 2
    found = CorpusFiles.find(write("a", box), ReadOptions()).documents("", Monitor())
    assert [document.place for _, document in found] == ["message 1", "message 2"]
