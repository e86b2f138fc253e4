import re

import pytest

from rarevec import Extra, FileError, Monitor
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.readers.latex import from_tex
from rarevec.monitor import unheard
from tests.corpus.readers.typed_samples import ASCIIDOC, LATEX, NOTEBOOK, RESTRUCTURED
from tests.saved_files import read_documents as read

PRINTED = {
    "tex": (
        LATEX,
        "Marsh notes Café life The Heron eats 5 of all small eels see Or so TNF-α and CO2 rise as "
        "does A wet otter reed sedge Set max_depth at home",
    ),
    "rst": (
        RESTRUCTURED,
        "Marsh notes The grey heron calls wait and __init__ see the reeds and our site or Fenpedia "
        "wade depth depth How far Take care Mud is soft class_ 1 A wet otter wade 2 Or so",
    ),
    "adoc": (
        ASCIIDOC,
        "Marsh notes Waiting The grey heron is very still in __init__ see the reeds and our site "
        "Or so Mud is soft A wet otter wade 2 deep reed sedge",
    ),
    "ipynb": (NOTEBOOK, "Marsh notes Eels cost 5 or 6 as A wet otter"),
}


def words(path, **options):
    texts = (text for _, text in read(path, unheard(), **options))
    return " ".join(re.findall(r"\w[\w-]*", " ".join(texts)))


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("suffix", PRINTED)
def test_only_the_printed_words_are_read(write, suffix, is_named):
    source, printed = PRINTED[suffix]
    for name in ("private.txt", "private.tex"):
        write(name, "Secret")
    path = write(f"a.{suffix if is_named else 'txt'}", source.replace("\n", "\r\n").encode())
    assert (words(path), read(path, unheard())[0][0]) == (printed, "Marsh notes")


@pytest.mark.parametrize(
    ("suffix", "kind", "kept"),
    [
        ("tex", Extra.REFERENCES, "home Journal of Fens"),
        ("adoc", Extra.SENDERS, "Ana Reed"),
        ("ipynb", Extra.CODE, "wade 2 Marsh"),
    ],
)
def test_what_is_left_out_can_be_kept(write, suffix, kind, kept):
    assert kept in words(write(f"a.{suffix}", PRINTED[suffix][0]), keep=[kind])


def test_a_notebook_names_its_cells(write):
    pieces = CorpusFiles.find(write("a.ipynb", NOTEBOOK)).documents("", Monitor())
    assert [(p.place, p.continues) for _, p in pieces] == [("cell 2", False), ("cell 3", True)]
    with pytest.raises(FileError, match="not a notebook"):
        read(write("b.ipynb", '{"text": "a"}'))


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        (r"TNF-$\upalpha$ and {\textbeta}-cells", "TNF-α and β-cells"),
        (r"$\Updelta$F508 {\textmu}m IFN-\textgreek{g}", "ΔF508 μm IFN-γ"),
    ],
)
def test_upright_greek(source, printed):
    assert from_tex(source) == printed


def test_italics_lose_their_underscores_and_names_keep_theirs(write):
    names = "max_depth, __init__, _private or `_a` `b_`, a_NN ._. x = _y * z_ ____"
    text = f"It is _never_ so: “_The Wet\nMarsh_” and _I_, _'tis._ {names} _open\n\nend_"
    expected = f"It is never so: “The Wet Marsh” and I, 'tis. {names} _open end_"
    assert read(write("a.txt", text)) == [("", expected)]


@pytest.mark.parametrize(
    ("suffix", "unclosed"),
    [
        ("tex", r"\begin{align} \cite{ \[ \( \iffalse \verb| \a{ "),
        ("rst", ":a:`b |c [d "),
        ("adoc", "link:a[ <<b [[c ((( {d "),
        ("txt", "_a 1:11 "),
    ],
)
def test_markup_that_is_never_closed_loses_nothing(write, monitor, suffix, unclosed):
    text = read(write(f"a.{suffix}", f"{unclosed}heron " * 3001), monitor)[0][1]
    assert text.count("heron") >= (1500 if suffix in ("tex", "rst") else 3001)
