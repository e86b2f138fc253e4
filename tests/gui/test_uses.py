"""The concordance, and the one count of a term's uses in the window, the commands and the API."""

import csv
import json

import pytest
from PySide6.QtCore import QPoint, Qt

import rarevec
from rarevec.cli.main import main
from tests.adaptation.world import World


def click_heading(user, table, section):
    header = table.horizontalHeader()
    middle = header.sectionViewportPosition(section) + header.sectionSize(section) // 2
    user.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(middle, 5))
    user.wait()


def test_every_use_is_listed_sorted_and_saved(user, vectors, write, tmp_path):
    phrase = "extraordinarily incomprehensible counterrevolutionary otter"
    rows = [f"Then a{n * 7 % 300} {phrase} met b{299 - n} there." for n in range(300)]
    user.drop(vectors, write("a.csv", "\n".join(["text", *rows])))
    user.choose("Glossary")
    user.enter(user.window.words.filter, phrase)
    view = user.window.words.entry
    in_the_text = user.read(view.uses)
    assert [" ".join(row) for row in in_the_text] == rows
    assert view.uses.columnWidth(1) < min(view.uses.columnWidth(0), view.uses.columnWidth(2))
    click_heading(user, view.uses, 2)
    assert user.read(view.uses) == in_the_text[::-1]
    for expected in (range(300), range(299, -1, -1)):
        click_heading(user, view.uses, 0)
        assert user.column("Before", view.uses) == [f"Then a{n}" for n in expected]
    click_heading(user, view.uses, 0)
    assert user.read(view.uses) == in_the_text
    user.type(view.uses, "e", Qt.ControlModifier)
    user.pick_file(path := tmp_path / "uses.csv")
    with path.open(encoding="utf-8-sig") as file:
        documents = [row["Document"] for row in csv.DictReader(file)]
    assert documents == [f"a.csv, row {n + 2}" for n in range(300)]


def test_a_term_has_one_count_everywhere(user, tmp_path, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        assert not ended.value.code
        return capsys.readouterr().out

    world = World(tmp_path)
    text = "".join(
        f"The {form} lies by {place} number {n}.\n"
        for form, count in (("salt marsh", 7), ("salt marshes", 3), ("saltmarsh", 2))
        for n, place in enumerate(["sand", "mud", "reeds", "dunes", "rock", "sea", "clay"][:count])
    )
    corpus = tmp_path / "coast.txt"
    corpus.write_text(world.corpus.read_text("utf-8") + "\n" + text, "utf-8")
    user.drop(world.file, corpus)
    page = user.window.words
    user.choose("Glossary")
    user.enter(page.filter, "salt marsh")
    assert (user.column("Uses", page.entries.table)[0], len(page.entry.uses.items.rows)) == (
        "12",
        12,
    )
    user.choose("One word")
    user.enter(page.word, "salt marsh")
    assert dict(zip(user.listed, user.column("Uses"), strict=True))["salt marsh"] == "12"
    summary = user.window.workspace.words.selected.inference.summary
    assert "7 distinct uses of this spelling" in summary

    base = rarevec.read_vectors(world.file)
    [sense] = rarevec.find_senses(corpus, "Salt Marsh", base)["Salt Marsh"]
    assert (sense.term_uses, sense.uses) == (12, 7)
    given = corpus, "--vectors", world.file
    terms = json.loads(run("terms", *given, "--json"))
    assert [term["uses"] for term in terms if term["written"] == "salt marsh"] == [12]
    [senses] = json.loads(run("senses", *given, "salt marsh", "--json"))
    assert (senses["uses"], senses["uses_as_spelled"]) == (12, 7)
    assert "7 uses of this spelling (12 with its variants)" in run("senses", *given, "salt marsh")
    run("adapt", *given, "-o", tmp_path / "out.bin", "--report", report := tmp_path / "r.json")
    assert {row["word"]: row["uses"] for row in json.loads(report.read_bytes())}["salt marsh"] == 12
