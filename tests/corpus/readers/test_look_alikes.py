"""Prose that only looks like what is left out stays."""

import json

import pytest

from rarevec import Monitor
from rarevec.monitor import unheard
from tests.corpus.readers.test_layout import LINKS, PROSE, drawn, saved_as, text
from tests.saved_files import pdf, read_documents

STORY = " ".join(PROSE)


def pages_with(line, y, size=12):
    return pdf(*(
        [drawn(line.format(at), y, size=size), drawn(first, 600), drawn(PROSE[at - 2], 586)]
        for at, first in enumerate(PROSE, 1)
    ))  # fmt: skip


@pytest.mark.parametrize(
    ("line", "y", "size", "word", "uses"),
    [
        ("And the wheel goes round.", 110, 12, "wheel", 6),
        ("Did the patient take the dose?", 710, 12, "patient", 6),
        ("Crayfish plague", 710, 24, "plague", 1),
        ("Dredging destroys the spawning gravel", 110, 12, "gravel", 1),
        ("This article is protected by copyright.", 40, 12, "copyright", 0),
        ("This article is protected by copyright.", 110, 8, "copyright", 0),
        ("Life at a mill, page {} of the report", 710, 12, "mill", 0),
    ],
)
def test_a_recurring_line_that_is_set_like_the_text(write, line, y, size, word, uses):
    assert text(write("a.pdf", pages_with(line, y, size))).count(word) == uses


@pytest.mark.parametrize("format", ["pdf", "docx", "html"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Sources", "The BBC, founded in 1922, holds most of the recordings that we draw on here."],
        ["Literatur", "Ein Müller schrieb den ersten Roman über das alte Wehr, wohl im Jahr 1901."],
    ],
)
def test_prose_under_the_heading_of_a_list(write, format, lines):
    lines = [PROSE[0], *lines]
    assert text(write(f"a.{format}", saved_as(format, lines))) == " ".join(lines)


def test_an_essay_that_counts_its_words_is_no_news_download(write):
    lines = ["Rivers", f"{STORY} {STORY}", "88 words", "End of Document"]
    assert text(write("a.docx", saved_as("docx", lines))) == " ".join(lines)


@pytest.mark.parametrize(
    "page",
    [
        f"<main><h1>Inn</h1></main><aside>{STORY}</aside>",
        f"<header>{STORY}</header><article>Next story</article>",
        "<main>Inn</main>" + "".join(f"<aside>{line}</aside>" for line in PROSE),
        f'<article>{"Inn " * 200}</article><div id="menu">'
        + "".join(f'<div class="menu-item">{line}</div>' for line in PROSE),
        f'<main>{"Inn " * 200}</main><div class="social-history">{STORY}</div>',
        f'<h1>Inn</h1><div id="references">Since 2011 it is so. {STORY}</div>',
    ],
)
def test_a_page_keeps_prose_in_parts_with_misleading_names(write, page):
    found = text(write("a.html", f"<nav>{LINKS}</nav>{page}"))
    assert STORY in found
    assert "Shop" not in found


def test_a_mark_after_et_al_is_no_power(write):
    assert text(write("a.html", "<p>Teal et al<sup>3</sup> agree")) == "Teal et al agree"


@pytest.mark.parametrize("dash", ["", "- "])
def test_a_diary_with_some_labels(write, dash):
    lines = [
        f"2024-03-0{day} {time} {dash}{entry}"
        for day, line in enumerate(PROSE, 1)
        for time, entry in (("07:00", "Weather: fog"), ("09:15", line), ("12:00", "Lunch: soup"))
    ]
    assert read_documents(write("a.txt", "\n".join(lines)), unheard()) == [("", " ".join(lines))]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Ana: I read it in Haaretz\u200e and thought it was all true", "thought it was all true"),
        ("The sluice stuck", "The sluice stuck"),
        ("Two things went wrong today: belt and stone", "Two things went wrong today: belt"),
    ],
)
def test_what_is_said_in_a_chat(write, line, said):
    turns = ["Ana: Hello", "Ben: Hello"] * 3 + [line, "Ben: Bye\n{Attachments}"]
    found = text(write("a.txt", "\n".join(f"[04/03/2024, 09:15:01] {turn}" for turn in turns)))
    assert said in found
    assert "Ben" not in found
    assert "Attachments" not in found


@pytest.mark.parametrize("start", ["Ana,,,", "Ana,n/a,none,", ",,,"])
def test_a_first_answer_without_figures_is_no_heading(write, start):
    rows = ["Name,Age,Rating,Visits,Text", f"{start},{STORY}", "Ben,34,4,2,Wet", "Cy,51,5,1,Dry"]
    assert text(write("a.csv", "\n".join(rows))) == f"{STORY} Wet Dry"


@pytest.mark.parametrize(
    "record",
    [
        {"post": " ".join(PROSE[:2]), "comments": [{"text": line} for line in PROSE[2:]]},
        {"content": {"blocks": [{"data": {"text": PROSE[0]}}, {"data": {"items": PROSE[1:]}}]}},
        {
            "content": [
                {"type": "item", "text": PROSE[0], "children": [{"text": PROSE[1]}]},
                {"type": "section", "heading": PROSE[2], "paragraphs": PROSE[3:]},
            ]
        },
    ],
)
def test_all_the_prose_of_a_nested_record(write, record):
    assert text(write("a.jsonl", json.dumps(record))) == STORY


def test_a_record_is_not_replaced_by_its_shorter_parts(write):
    record = {"description": STORY, "steps": [{"text": "Wade in"}]}
    assert text(write("a.jsonl", json.dumps(record))) == STORY


def test_a_latex_text_in_several_files(write):
    main = write(
        "main.tex",
        r"\newcommand{\fig}[1]{Figure~\ref{#1}}\begin{document}Eels \fig{plan} "
        r"\iffalse ran \else swim \fi \input voles \end{document}",
    )
    assert read_documents(main, monitor := unheard()) == [("", "Eels Figure swim")]
    assert "includes other files" in str(monitor.warnings[0])
    write("voles.tex", r"\section{Voles}")
    write("house.sty", r"\ProvidesPackage{house}")
    found = read_documents(main.parent, monitor := Monitor())
    assert (found, monitor.warnings) == ([("", "Eels Figure swim"), ("", "Voles")], ())


def test_a_row_of_headings_has_no_date(write):
    rows = [f"{line},{at},4,2024-03-0{at}" for at, line in enumerate(PROSE, 1)]
    saved = "\n".join(["Text,Id,Rating,Date", "Open-Ended Response,,,", *rows])
    assert text(write("a.csv", saved)) == STORY


def test_a_speaker_before_a_no_break_space(write):
    cues = (
        f"00:0{at}.000 --> 00:0{at}.900\nAna\xa0Reed:\xa0{line}" for at, line in enumerate(PROSE)
    )
    assert text(write("a.vtt", "\n\n".join(["WEBVTT", *cues]))) == STORY
