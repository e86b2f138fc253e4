"""Errors and warnings carry their file and settings, and only the command line names flags."""

import ast
import os
import pickle
import re
import sys
from pathlib import Path

import pytest

import rarevec
from rarevec import ChoiceError, FileError, Problem, ReadOptions, SettingError
from rarevec.cli.terminal import with_flags
from tests.listener import Listener
from tests.saved_files import workbook

ENGINE = Path(rarevec.__file__).parent
WESTERN = "The naïve otter swims past the café.".encode("cp1252")


def test_no_text_outside_the_command_line_names_a_flag():
    named = [
        f"{path.relative_to(ENGINE)}: {node.value}"
        for path in ENGINE.rglob("*.py")
        if ENGINE / "cli" not in path.parents
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and re.search(r"(?<![!-])--[a-z]{2}", str(node.value))
    ]
    assert named == []


@pytest.mark.parametrize(
    ("read", "name", "content", "settings"),
    [
        (rarevec.read_corpus, "a.txt", bytes(range(256)) * 9, ("encoding",)),
        (rarevec.read_corpus, "a.csv", "q,a\nAn otter swims.,A heron wades.\n", ("text_column",)),
        (rarevec.read_vectors, "a.kv", pickle.dumps(1), ("trust_pickle",)),
        (rarevec.read_vectors, "a.bin", b"999 2\na " + bytes(8), ("first_words",)),
        (rarevec.read_vectors, "a.txt", "otter x", ()),
    ],
    ids=range(5),
)
def test_an_error_has_its_file_and_settings_even_once_pickled(write, read, name, content, settings):
    with pytest.raises(FileError) as raised:
        read(path := write(name, content))
    assert (raised.value.details.path, raised.value.details.settings) == (path, settings)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.details, str(copy)) == (raised.value.details, str(raised.value))


@pytest.mark.parametrize(
    ("options", "name"),
    [(ReadOptions, "encoding"), (ReadOptions, "language"), (rarevec.OnlineOptions, "contact")],
)
def test_a_refused_option_is_named(options, name):
    with pytest.raises(SettingError) as raised:
        options(**{name: "klingon"})
    assert pickle.loads(pickle.dumps(raised.value)).details.settings == (name,)


def test_warnings_have_their_fields_and_keep_them_in_the_cache(write, tmp_path):
    write("in/a.txt", WESTERN)
    write("in/b.csv", "q,a\nAn otter swims.,A heron wades.\n")
    write("in/c.xlsx", workbook(A=[["text"], ["an otter"]], Notes=[["a heron"]]))
    first, again = Listener(), Listener()
    for monitor in (first, again):
        rarevec.read_corpus(tmp_path / "in", monitor=monitor)
    assert [(each.path.name, each.settings, each.choices) for each in first.warnings] == [
        ("a.txt", ("encoding",), ()),
        ("c.xlsx", ("member",), ("Notes",)),
        ("b.csv", ("text_column",), ("q", "a")),
    ]
    assert first.texts[-1].endswith("Choose one (text_column): q, a.")
    assert again.warnings == first.warnings


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_cached_warning_finds_its_file_under_any_name_from_any_folder(write, monkeypatch):
    monkeypatch.setattr("rarevec.vectors.files._SMALLEST", 0)
    path = write(os.fsdecode(b"caf\xe9.txt"), "otter 1 2\notter 3 4\n")
    monkeypatch.chdir(path.parent)
    rarevec.read_vectors(path.name, monitor=Listener())
    monkeypatch.setattr("rarevec.vectors.files._read", None)
    rarevec.read_vectors(path, monitor=(monitor := Listener()))
    assert [problem.path for problem in monitor.warnings] == [path]


def test_python_users_read_the_choices():
    error = ChoiceError(Path("a.zip"), "it has two files.", "member", ["a", "b"])
    assert str(error) == "a.zip: it has two files. Choose one (member): a, b."


@pytest.mark.parametrize(
    ("settings", "choices", "said"),
    [
        ((), (), "Odd."),
        (("encoding", "first_words"), (), "Odd (--encoding or --first-words)."),
        (("member",), ("My notes",), "Odd. Use --member 'My notes'."),
        (("text_column",), ("q", "a"), "Odd. Choose one (--text-column): q, a."),
    ],
)
def test_the_command_line_names_the_flags(settings, choices, said):
    assert with_flags(Problem("Odd.", settings=settings, choices=choices)) == said
