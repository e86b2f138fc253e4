"""Lists as documents and corpus tools have them, and the tables that only look like pair sets."""

import random

import pytest

from rarevec import RareVecError, read_pairs, read_words
from rarevec.file_kinds import FileKind, identify, plausible_kinds
from tests.saved_files import workbook
from tests.test_mutated_input import mutated

WORDS = ["kiln", "salt glaze", "5-HT", "E. coli"]
NUMBERS = ["{n}. ", "{n}) ", "({n}) ", "[{n}] ", "{n}、", "{n} - ", "{n} ", "{n}.\t", "{a}. "]
BULLETS = ["({a}) ", "{a})\t", "- ", "* ", "  • ", "•", "\uf0b7\t", "o\t", "- [x] "]
# What stands above the rows; a row of its rank, letter, count and word; what stands below.
LAYOUTS = {
    **{marker: ("", marker + "{w}", "") for marker in NUMBERS + BULLETS},
    "titled": ("# Pottery\n\nTo look up:\n", "- {w}", ""),
    "uniq -c": ("", "{n:7} {w}", "      9 \n"),
    "AntConc 3": ("#Word Types: 4\n#Word Tokens: 70\n#Search Hits: 0\n", "{n}\t{c}\t{w}\t", ""),
    "keywords": ("#Keyword Types: 4\n#Search Hits: 0\n", "{n}\t{c}\t+\t{c}.5\t0.02\t{w}", ""),
    "n-grams": ("#Total No. of N-Gram Types: 4\n", "{n}\t{c}\t2\t{w}", ""),
    "AntConc 4": ("Type\tPOS\tHeadword\tRank\tFreq\tNormFreq\n", "{w}\t\t\t{n}\t{c}\t{c}.5", ""),
    "headwords": ("Type\tPOS\tHeadword\tRank\tFreq\n", "\t\t{w}\t{n}\t{c}", ""),
    "type and term": ("Type,Term,Frequency\n", "pottery,{w},{c}", ""),
    "an empty item": ("", "{n}. {w}", "5.\n"),
    "without tags": ("Type\tRank\tFreq\tRange\tNormFreq\n", "{w}\t{n}\t{c}\t2\t{c}.5", ""),
    "CQPweb": (
        "Word frequencies in entire “Pots”\n__________________\n\nNumber\tWord\tFrequency\n\n",
        "{n}\t{w}\t{c}",
        "\nTotal:\t\t9000\n",
    ),
    "Sketch Engine": (
        '"academic use only"\n"corpus","user/pots"\n"subcorpus","-"\n"attribute","word"\n\n'
        "Item,Frequency,Relative frequency\n",
        '"{w}",{c},{c}.5',
        "",
    ),
    "WordSmith": ("WordSmith Tools\n\nN\tWord\tFreq.\t%\tTexts\n", "{n}\t{w}\t{c}\t0,5\t2", ""),
    "long preamble": ("A note on this export\n" * 9 + "pos;term\n", "noun;{w}", ""),
    "other language": ("Liste vom Mai\nWort;Anzahl\n", "{w};{c}", "Summe;70\n"),
    "sum": ("word,count\n", "{w},{c}", "total,70\n"),
    "part of a total": ("", "{w}\t{c}", "Total\t9,000\n"),
    "statistics": ("", "{w}\t{c}\t0.{c}", ""),
    "word,count,pos": ("word,count,pos\n", "{w},{c},noun", ""),
    "word,pos,score": ("word,pos,score\n", "{w},{a}x,0.{c}", ""),
    "word,lemma,freq": ("word,lemma,freq\n", "{w},{w},{c}", ""),
    "tag and count": ("", "{w}\tNN\t{c}", ""),
    "count and label": ("", "{w},{c},pottery", ""),
}


def saved(above, row, below):
    rows = (row.format(n=n, a=" abcd"[n], c=20 - n, w=w) for n, w in enumerate(WORDS, 1))
    return above + "".join(f"{each}\n" for each in rows) + below


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(write, monitor, name):
    for path in (write(each, saved(*LAYOUTS[name])) for each in ("a.txt", "a.csv")):
        assert read_words(path, monitor=monitor) == WORDS
        assert plausible_kinds(path) == [FileKind.WORDS]


def test_an_entry_that_reads_like_a_header_loses_no_words(write, monitor):
    words = [*"abcdef", "word", "kiln"]
    assert read_words(write("a", "".join(f"{w}\tn\n" for w in words)), monitor=monitor) == words


def test_a_line_without_a_marker_is_an_entry(write):
    assert read_words(write("a", "- a\n- b\nkiln\n- c\n")) == ["a", "b", "kiln", "c"]


def test_a_dropped_title_is_named(write, monitor):
    assert read_words(write("a.csv", "salt glaze,\nkiln,3\nslip,2\n"), monitor=monitor)
    assert "such as “salt glaze”, were taken for titles" in monitor.texts[0]


def test_markers_in_a_column(write):
    rows = [["term", "note"], *([f"{n}. {word}", "new"] for n, word in enumerate(WORDS, 1))]
    assert read_words(write("a.xlsx", workbook(A=rows))) == WORDS


@pytest.mark.parametrize(
    "words",
    [
        ["2,4-D", "5-HT", "3.14"],
        ["-ase", "-itis", "*star"],
        ["E. coli", "S. aureus"],
        ["A. thaliana", "B. subtilis", "C. elegans"],
        ["a. thaliana", "a. niger"],
        ["e. coli", "s. aureus"],
        ["1. FC Köln", "2. Bundesliga", "kiln"],
        ["5 star", "24 hour", "7 seas"],
        ["1985 edition", "300 series", "5 star"],
        ["A. Smith", "B. Jones", "A. Brown"],
        ["kiln", "clay", "Total"],
        ["#raku", "# of pots", "total recall"],
    ],
)
def test_what_only_looks_like_a_marker_stays(write, words):
    assert read_words(write("a.txt", "\n".join(words))) == words


@pytest.mark.parametrize("first", ["kiln,,noun", "kiln,n/a,verb", "kiln"])
def test_a_first_word_without_its_count_is_no_heading(write, monitor, first):
    path = write("a.csv", f"{first}\nclay,3,noun\nslip,2,noun\n")
    assert read_words(path, monitor=monitor) == ["kiln", "clay", "slip"]


@pytest.mark.parametrize(
    "rows",
    [",kiln,3\n,slip,4\n,total,2", ",kiln,3\n,slip,4\n,total,900", "1,a,5\n2,b,4\n3,total,2"],
)
def test_total_may_be_a_listed_word(write, rows):
    assert read_words(write("a.csv", f"rank,word,n\n{rows}\n"))[-1] == "total"


@pytest.mark.parametrize(
    ("last", "pairs"),
    [("Total,,12.5", 2), ("Sum,2,12.5\nMean,,6.25", 2), ("total,sum,9", 3), ("all,total,12", 3)],
)
def test_totals_under_pairs(write, monitor, last, pairs):
    path = write("a.csv", f"word1,word2,score\nkiln,oven,8\nslip,clay,4\n{last}\n")
    assert len(read_pairs(path, monitor=monitor).pairs) == pairs
    assert ("line 4 was taken for a row of totals" in str(monitor.texts)) == (pairs == 2)


@pytest.mark.parametrize(
    "header",
    [
        "Key,Item Type,Publication Year,Author,Title,Abstract Note",
        "Authors,Source title,Year,Keywords,Title,Cited by",
        "PT,AU,PY,SO,TI,AB",
        "Code,Kind,When,Who,Heading,Summary",
        "",
    ],
)
def test_references_are_a_corpus(write, header):
    text = "Pots that were fired twice kept their glaze for longer than those fired once."
    rows = [[f"K{n}", "article", 2001 + n, "Anon", f"Pots {n}", text] for n in range(3)]
    rows = [header.split(","), *rows][not header :]
    for separator in ",\t":
        lines = "".join(separator.join(map(str, row)) + "\n" for row in rows)
        assert identify(write("a.txt", lines)) == FileKind.CORPUS
    assert identify(write("a.xlsx", workbook(A=rows))) == FileKind.CORPUS


@pytest.mark.parametrize(
    "text",
    [
        "word,synonym,score\nkiln,oven,8\nslip,clay,4\n",
        "Word 1,Word 2,Mean,1,2,3\nkiln,oven,8.5,8,9,8.5\nslip,clay,4,3,5,4\n",
        "kiln\toven\tN\t8\nslip\tslide\tV\t4\n",
        "category,exemplar,rating\nkiln,oven,8\nslip,clay,4\n",
        "cue,response,count\nkiln,oven,8\nslip,clay,4\n",
        "8,kiln,oven\n4,slip,clay\n",
    ],
)
def test_pairs_are_still_pairs(write, text):
    assert identify(write("a.csv", text)) == FileKind.PAIRS


@pytest.mark.parametrize("name", ["{a}. ", "uniq -c", "keywords", "CQPweb", "Sketch Engine", "sum"])
def test_mutated_input(write, monitor, name):
    chance = random.Random(name)
    for _ in range(30):
        path = write("a.txt", mutated(saved(*LAYOUTS[name]).encode(), chance))
        try:
            identify(path)
            assert all(read_words(path, monitor=monitor))
        except RareVecError as error:
            assert error.details.path == path  # noqa: PT017 (either outcome is right)
