import csv
import re

import pytest
from PySide6.QtGui import QGuiApplication

from rarevec import Confidence, Reason, SynonymGroup, read_vectors
from rarevec.project.views import TermView
from tests.adaptation.world import World
from tests.terms.texts import MARSH


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """One for all these tests, so that the base is fitted once."""
    monkeypatch.setenv("RAREVEC_CACHE", str(tmp_path_factory.getbasetemp() / "review"))


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path)
    world.corpus.write_text("\n".join([*world.lines, MARSH * 2]))
    return world


@pytest.fixture
def words(user, world):
    user.drop(world.file, world.corpus)
    user.press("Adapt to the corpus")
    user.window.activateWindow()
    user.window.reveal(user.window.words.list.table)
    user.wait()
    return user.window.words.list


def choose(user, box, text):
    box.setCurrentText(text)
    user.wait()


def nearest(user, word):
    user.column("Nearest words")
    user.wait()
    return user.column("Nearest words")[user.listed.index(word)].split(", ")


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_list_shows_neighbours_and_is_filtered(user, world, words):
    adapted = user.window.workspace.words.entries["zorvex"].inference
    assert world.topic_of(adapted.vector) == 0
    assert len(set(nearest(user, "zorvex")) & set(world.topics[0])) >= 5
    user.show(TermView.ABBREVIATIONS)
    assert sorted(user.listed) == ["MAT", "soc"]
    user.show(TermView.PHRASES)
    assert user.column("Uses")[user.listed.index("tidal creek")] == "6"
    user.show(TermView.LISTED)
    results = user.window.workspace.words.entries.inferences
    doubtful = [result.word for result in results if result.confidence == Confidence.LOW]
    user.show(TermView.TO_CHECK)
    assert user.listed == doubtful != []


def test_each_figure_of_the_summary_is_the_size_of_the_view_that_it_leads_to(user, world, words):
    page = user.window.words
    user.type(words.entry, "qqqxj\r")
    user.show(TermView.TO_CHECK)
    words.table.selectRow(0)
    user.type(words.table, "r")
    leads = {view: lead for view, lead in page.summary.leads.items() if lead.isVisible()}
    assert {TermView.TO_CHECK, TermView.SHIFTED, TermView.WITHOUT_VECTOR} <= set(leads)
    for view, lead in leads.items():
        page.filter.setText("zorv")
        user.click(lead)
        assert page.shown.currentText() == view
        assert int(re.search(r"\d+", lead.text())[0]) == len(user.listed)
        assert user.window.workspace.words.selected.word in user.listed
    user.export(world.folder / "new.txt")
    written = read_vectors(world.folder / "new.txt")
    new = [w for w in written if w not in world.base or any(abs(written[w] - world.base[w]) > 1e-4)]
    assert page.summary.text.text().startswith(f"{len(new)} terms got a new vector")


def test_an_empty_view_says_what_to_try(user, words):
    def picture():
        return words.table.viewport().grab().toImage()

    user.show(TermView.ACCEPTED)
    assert (user.listed, "press A" in words.table.advice) == ([], True)
    before = picture()
    user.type(user.window.words.filter, "qq")
    assert "Try fewer" in words.table.advice
    assert picture() != before


def test_keys_decide_word_after_word_and_each_step_is_undone(user, words):
    first = user.listed[:4]
    user.select(first[0])
    user.type(words.table, "ara")
    assert user.column("✓")[:4] == ["✓", "✗", "✓", ""]
    user.show(TermView.UNDECIDED)
    user.type(words.table, "r")
    assert not set(first) & set(user.listed)
    words.table.selectAll()
    user.type(words.table, "a")
    assert user.listed == []
    history = user.window.workspace.corrections.undo_stack
    for _ in range(3):
        history.undo()
    user.wait()
    assert user.listed[:2] == first[2:]
    assert user.window.workspace.words.selected.word == first[2]


def test_many_words_are_edited_in_one_step(user, world, words):
    user.show(TermView.ABBREVIATIONS)
    words.table.selectAll()
    user.type(words.table, "e")
    user.dialog.definition.setText(" ".join(world.topics[7][:5]))
    user.dialog.related.setText("qqqxj")
    user.press("Apply")
    assert ("qqqxj" in user.dialog.problem.text(), user.notices) == (True, "")
    user.dialog.related.clear()
    user.press("Apply")
    entries = user.window.workspace.words.entries
    assert [world.topic_of(entries[w].inference.vector) for w in ("MAT", "soc")] == [7, 7]
    user.window.workspace.corrections.undo_stack.undo()
    user.wait()
    assert not entries.edits


def test_decisions_are_saved_and_any_part_is_exported(user, world, words, tmp_path):
    user.select(world.shifted)
    user.type(words.table, "r")
    user.save(tmp_path / "p.rarevec")
    user.choose("New project")
    user.drop(tmp_path / "p.rarevec")
    assert user.column("✓")[user.listed.index(world.shifted)] == "✗"
    user.export(tmp_path / "all.txt", merged=True)
    assert world.topic_of(read_vectors(tmp_path / "all.txt")[world.shifted]) == 3

    user.show(TermView.ABBREVIATIONS)
    user.choose("Export…")
    user.dialog.merged.setChecked(False)
    user.dialog.part.setCurrentText("Only the 2 shown by the filter")
    user.press("Export…")
    user.pick_file(tmp_path / "part.txt")
    assert sorted(read_vectors(tmp_path / "part.txt").words) == ["MAT", "soc"]


def test_the_saved_list_has_the_neighbours_of_rows_that_were_never_in_view(user, words, tmp_path):
    words.table.save()
    user.pick_file(tmp_path / "list.csv")
    rows = read_csv(tmp_path / "list.csv")
    assert len(rows) > 30
    assert [row["Term"] for row in rows] == user.listed
    assert rows[-1]["Nearest words"].split(", ") == nearest(user, rows[-1]["Term"])
    words.table.copy_all()
    user.wait()
    assert len(QGuiApplication.clipboard().text().splitlines()) == len(rows) + 1


def test_neighbours_are_limited_to_frequent_words_of_the_corpus(user, world, words):
    limits = user.window.words.details.neighbours.limits
    count = user.window.workspace.missing.usage.count
    assert min(map(count, nearest(user, "tidal creek"))) < 50
    limits.own_only.click()
    limits.min_count.setValue(50)
    found = nearest(user, "tidal creek")
    assert len(found) == 10
    assert min(map(count, found)) >= 50


def test_phrases_with_the_word_are_neighbours_only_while_inflections_are_ticked(user, words):
    def has_own_phrase():
        return any(f"{word} " in other for word in user.listed for other in nearest(user, word))

    assert not has_own_phrase()
    user.window.words.details.neighbours.limits.with_inflections.click()
    assert has_own_phrase()


def test_the_map_and_the_list_select_each_others_words(user, words):
    page = user.window.words
    page.view.setCurrentIndex(1)
    user.wait()
    user.show(TermView.PHRASES)
    page.map.search.setFocus()
    user.enter(page.map.search, "zorvex")
    assert [entry.word for entry in words.table.selected_rows()] == ["zorvex"]
    page.map.chosen.emit(["soc", "tidal creek"])
    user.wait()
    assert {entry.word for entry in words.table.selected_rows()} == {"soc", "tidal creek"}
    user.select("MAT")
    assert page.map._selection == ["MAT"]


def test_synonyms_are_reviewed_saved_and_exported(user, words, tmp_path, monkeypatch):
    pair = SynonymGroup(("creek", "estuary"), Reason.NEAR)  # The invented base has no synonyms.
    monkeypatch.setattr("rarevec.project.synonyms.near_groups", lambda *_: [pair])
    page = user.window.synonyms
    user.window.show_page(page)
    user.wait()

    def exported():
        user.click(page.export)
        user.press("Export…")
        user.pick_file(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.txt")
        return [line for line in path.read_text("utf-8").splitlines() if line[:1] not in "#"]

    before = exported()
    assert f"Exported {len(before)} live groups" in user.notices
    assert "SOC, soil organic carbon" in before
    assert "glasswort, marsh samphire" not in before
    assert (
        f"{len(before)} live, {len(page.table.items.rows) - len(before)} held" in page.total.text()
    )
    choose(user, page.status, "Held back")
    doubts = {str(listed.group): listed.doubt for listed in page.table.items.rows}
    assert page.why.text().startswith(user.column("Doubt and evidence", page.table)[0])
    assert "ordinary word" in doubts["MAT = mean annual temperature"]
    assert all(doubts.values())
    choose(user, page.status, "Any status")
    choose(user, page.reason, "Near in meaning")
    near = ", ".join(page.table.items.rows[0].group.terms)
    assert near not in before
    user.type(page.table, "a")
    choose(user, page.reason, "Alias")
    assert [use.word for use in page.uses.items.rows][-1] == "marsh samphire"
    user.type(page.table, "a")
    choose(user, page.reason, "Abbreviation")
    page.filter.setText("soil")
    user.type(page.table, "r")
    user.click(page.add)
    user.dialog.terms.setPlainText("ebb")
    user.press("Apply")
    assert "two different terms" in user.dialog.problem.text()
    user.dialog.terms.setPlainText("ebb\nfalling tide, slow")
    user.press("Apply")
    expected = {*before, near, "glasswort, marsh samphire", "ebb, falling tide slow"}
    expected.remove("SOC, soil organic carbon")
    assert set(exported()) == expected
    user.window.workspace.corrections.undo_stack.undo()
    user.save(tmp_path / "p.rarevec")
    user.choose("New project")
    user.drop(tmp_path / "p.rarevec")
    assert set(exported()) == expected - {"ebb, falling tide slow"}


@pytest.fixture
def page(user, world, write):
    user.drop(
        world.file, write("marsh.txt", MARSH * 2), write("bog.txt", "A <b>glasswort</b> bog.")
    )
    user.window.show_page(user.window.synonyms)
    user.wait()
    return user.window.synonyms


def test_a_query_is_tried_again_as_the_rules_change(user, page):
    def headings():
        user.wait()
        return [heading.text() for heading in page.trial.headings]

    page.filter.setText("glasswort")
    assert user.column("Adds", page.table) == ["1"]
    user.type(page.table, "t")
    assert (page.query.text(), page.uses.isVisible()) == ("marsh samphire", False)
    assert headings() == ["Without synonyms: 1 document", "With synonyms: 2 documents (1 added)"]
    assert page.trial.note.text() == "If you accept this rule: marsh samphire → glasswort."
    assert user.column("Status", page.table) == ["held back"]
    page.query.setText("Marsh samphire")
    assert headings()[1] == "With synonyms: 1 document (0 added)"
    assert "Held back: marsh samphire → glasswort" in page.trial.note.text()
    user.type(page.table, "a")
    assert headings()[1] == "With synonyms: 2 documents (1 added)"
    assert "added \nA <b>glasswort</b> bog." in page.trial.results[1].toPlainText()
    user.click(page.edit)
    user.dialog.one_way.setChecked(True)
    user.press("Apply")
    assert headings()[1] == "With synonyms: 1 document (0 added)"
    assert user.column("Terms", page.table)[0] == "glasswort → marsh samphire"
    assert user.column("Adds", page.table) == ["0", "1"]
    page.query.clear()
    assert (page.trial.isVisible(), page.uses.isVisible()) == (False, True)


def test_imported_queries_give_rules_to_review_and_stay_with_the_project(
    user, page, write, tmp_path
):
    def exported():
        user.click(page.export)
        user.press("Export…")
        user.pick_file(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.txt")
        return path.read_text("utf-8").splitlines()

    user.click(page.import_queries)
    user.pick_file(write("empty.txt", "\n"))
    assert "no queries" in user.notices
    user.click(page.import_queries)
    user.pick_file(write("log.csv", "ann,cordgrss\nbob,the salt marsh\neve,cordgrss\njo,zzz\n"))
    notices = user.window.workspace.notices
    assert "no queries" not in user.notices
    question = notices.items[-1]
    notices.answer(question, question.remedy, "2")
    user.wait()
    assert page.queries.text().endswith(
        "4. With a word that finds nothing: 3. Of those, mended by the live rules: 0."
    )
    rule = "cordgrss => cordgrss, cordgrass"
    assert f"# {rule}" in exported()
    user.click(page.review)
    assert user.column("Terms", page.table) == ["cordgrss → cordgrass"]
    user.type(page.table, "a")
    assert page.queries.text().endswith("live rules: 2.")
    user.click(page.remove)
    assert not page.queries.isVisible()
    user.window.workspace.corrections.undo_stack.undo()
    user.save(tmp_path / "p.rarevec")
    user.choose("New project")
    user.drop(tmp_path / "p.rarevec")
    user.window.show_page(page)
    assert rule in exported()
    assert page.queries.text().startswith("Imported queries: 4.")


def test_adapting_to_another_corpus_withdraws_the_terms_that_have_no_decision(
    user, world, words, write
):
    user.select("tidal creek")
    user.type(words.table, "a")
    assert "salt marsh" in user.listed
    user.click(user.window.corpus.remove)
    user.drop(write("other.txt", "\n".join(world.lines[:300])))
    user.click(user.window.words.infer)
    assert "tidal creek" in user.listed
    assert not {"salt marsh", "MAT", "cordgrass"} & set(user.listed)
