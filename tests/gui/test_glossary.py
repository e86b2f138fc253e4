"""The Glossary job, as a terminologist does it with keys and clicks."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from rarevec import GlossaryEntry, Monitor, Project, read_glossary, write_glossary
from rarevec.project import glossary as engine
from rarevec.project.storage import read_project
from rarevec.project.views import OF_THE_GLOSSARY, TermView
from tests.terms.texts import COAST


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """One for all these tests, so that the text is studied once."""
    monkeypatch.setenv("RAREVEC_CACHE", str(tmp_path_factory.getbasetemp() / "glossary"))


@pytest.fixture(scope="module")
def coast(tmp_path_factory):
    (path := tmp_path_factory.mktemp("coast") / "coast.txt").write_text(COAST)
    return path


@pytest.fixture
def page(user, starter, coast):
    user.choose("Use the starter model")
    user.choose("Glossary")
    user.drop(coast)
    user.enter(user.window.words.entries.size_box, "8")
    return user.window.words


def terms(user, column="Term"):
    return user.column(column, user.window.words.entries.table)


def click_row(user, table, row, modifier=Qt.NoModifier, wait=True):
    table.scrollTo(index := table.items.index(row, 1))
    user.qtbot.mouseClick(
        table.viewport(), Qt.LeftButton, modifier, table.visualRect(index).center()
    )
    if wait:
        user.wait()


def select(user, term, **how):
    click_row(user, user.window.words.entries.table, terms(user).index(term), **how)


def write_over(user, field, text, wait=True):
    box = user.window.words.entry.boxes[field]
    box.selectAll()
    user.type(box, text, wait=wait)


def entries(user):
    return [own.entry for own in user.window.workspace.glossary.compiled.value]


def entry(user, headword):
    return next(entry for entry in entries(user) if entry.headword == headword)


def shown(page, field="headword"):
    return page.entry.boxes[field].text()


def changes(user, page, write):
    """Makes each kind of change, and then yields the headword of the entry that it changed."""
    table, view = page.entries.table, page.entry
    select(user, "salt marsh")
    write_over(user, "headword", "Saltings")
    assert "Saltings" in terms(user)
    yield "Saltings"
    write_over(user, "definition", "A meadow by the sea.")
    assert view.source.text() == "Not quoted from the texts"
    yield "Saltings"
    write_over(user, "note", "Ask Ann")
    assert entry(user, "Saltings").note == "Ask Ann"
    yield "Saltings"
    select(user, "mudflat")
    click_row(user, view.uses, 1)
    assert view.sentence.text() == COAST.splitlines()[4]
    user.type(view.uses, "d")
    assert shown(page, "definition") == COAST.splitlines()[4]
    assert view.source.text().startswith("coast.txt")
    yield "mudflat"
    write_over(user, "related", "Saltings; wading birds")
    assert entry(user, "mudflat").related[0] == "Saltings"
    assert entry(user, "mudflat").related[1].lower().startswith("wading bird")
    assert "mudflat" in entry(user, "Saltings").related
    yield "mudflat"
    uses = entry(user, "mudflat").uses + entry(user, "tidal creek").uses
    user.type(table, "m")
    user.qtbot.keyClicks(user.dialog.focusWidget(), "zzz\r")
    assert ("no term “zzz”" in user.dialog.problem.text(), user.notices) == (True, "")
    user.enter(user.dialog.focusWidget(), "tidal creek")
    assert (entry(user, "mudflat").uses, "tidal creek" in terms(user)) == (uses, False)
    yield "mudflat"
    select(user, "soil organic carbon")
    user.click(page.entries.split)
    next(box for box in user.dialog.findChildren(QCheckBox) if box.text() == "SOC").click()
    user.press("Split")
    assert (entry(user, "SOC").uses, entry(user, "soil organic carbon").abbreviation) == (2, "")
    yield "soil organic carbon"
    user.enter(page.filter, "creeping roots")
    assert terms(user, "Entry")[0] == "not listed"
    user.type(table, "a")
    page.filter.clear()
    user.wait()
    assert entry(user, shown(page)).decision == "accepted"
    yield shown(page)
    user.click(page.earlier)
    user.pick_file(write("old.csv", "Term,Definition\ncordgrass,A grass.\nice floe,Flat ice.\n"))
    assert (entry(user, "cordgrass").definition, entry(user, "ice floe").novelty) == (
        "A grass.",
        "gone",
    )
    yield None


def test_each_change_is_undone_redone_saved_and_kept_through_adapting(user, page, write, tmp_path):
    before, table = entries(user), page.entries.table
    for headword in changes(user, page, write):
        after, selected = entries(user), terms(user)[table.currentIndex().row()]
        for modifier, expected in ((Qt.NoModifier, before), (Qt.ShiftModifier, after)):
            click_row(user, table, len(terms(user)) - 1)
            user.type(table, "z", Qt.ControlModifier | modifier)
            assert entries(user) == expected
            if headword and (expected is after or headword != "Saltings"):
                assert shown(page) == headword
        select(user, selected)
        before = after
    user.choose("Vectors")
    user.press("Adapt to the corpus")
    user.save(tmp_path / "a.rarevec")
    user.choose("New project")
    user.drop(tmp_path / "a.rarevec")
    assert (table.isVisible(), entries(user)) == (True, before)
    assert Project.open(tmp_path / "a.rarevec").glossary().entries == before


def test_half_typed_text_stays_with_its_entry_and_reaches_every_file(user, page, tmp_path):
    def notes(edits):
        return {edit.names[0]: edit.note for edit in edits.entries if edit.note}

    select(user, "mudflat")
    write_over(user, "note", "first", wait=False)
    select(user, "cordgrass", wait=False)
    assert shown(page, "note") == ""
    select(user, "mudflat", wait=False)
    assert shown(page, "note") == "first"
    select(user, "cordgrass")
    write_over(user, "note", "second", wait=False)
    user.choose("Export…")
    user.press("Export…")
    user.pick_file(tmp_path / "out.xlsx")
    expected = {"mudflat": "first", "cordgrass": "second"}
    assert {e.headword: e.note for e in read_glossary(tmp_path / "out.xlsx") if e.note} == expected
    write_over(user, "note", "third", wait=False)
    expected["cordgrass"] = "third"
    assert notes(user.window.workspace.session.snapshot().setup.glossary) == expected
    assert not user.window.close()
    user.press("Save")
    user.pick_file(tmp_path / "a.rarevec")
    assert notes(read_project(tmp_path / "a.rarevec", Monitor()).setup.glossary) == expected


def test_typing_goes_on_while_senses_arrive_and_the_entry_leaves_its_view(
    user, page, gate, monkeypatch
):
    find, glossary = engine._find_senses, user.window.workspace.glossary
    user.show(TermView.UNDEFINED)
    headword, box = shown(page), page.entry.boxes["definition"]
    monkeypatch.setattr(engine, "_find_senses", lambda *given: gate.wait() and find(*given))
    user.qtbot.keyClick(page.entries.size_box, Qt.Key_Up)
    user.type(box, "Half ", wait=False)
    user.qtbot.waitUntil(lambda: entry(user, headword).definition == "Half")
    assert glossary.senses.lane.current
    gate.set()
    user.wait()
    user.type(box, "and half")
    assert (shown(page), shown(page, "definition")) == (headword, "Half and half")
    assert [e.headword for e in entries(user) if "alf" in e.definition] == [headword]
    user.type(box, "z", Qt.ControlModifier)
    assert (shown(page), shown(page, "definition")) == (headword, "")
    user.type(box, "z", Qt.ControlModifier | Qt.ShiftModifier)
    assert shown(page, "definition") == "Half and half"


def test_a_term_that_is_not_listed_keeps_its_place_while_it_gets_an_entry(user, page):
    user.show(TermView.UNLISTED)
    before = terms(user)
    select(user, before[2])
    for half in ("Two ", "halves"):
        user.type(page.entry.boxes["note"], half)
    assert (terms(user), entry(user, before[2]).note) == (before, "Two halves")
    user.type(page.filter, "z", Qt.ControlModifier)
    assert (shown(page), terms(user, "Entry")[2]) == (before[2], "not listed")


def test_a_shortened_quotation_keeps_its_source_and_undo_turns_to_its_entry(user, page):
    select(user, "salt marsh")
    user.type(page.entry.boxes["definition"], [Qt.Key_End], Qt.ControlModifier)
    user.type(page.entry.boxes["definition"], "\b" * len(" twice a day.") + ".")
    assert entry(user, "salt marsh").definition.endswith("the tide floods.")
    assert entry(user, "salt marsh").definition_source.startswith("coast.txt")
    user.show(TermView.NAMES)
    user.choose("Texts")
    user.choose("Undo the definition of “salt marsh”")
    assert (page.entry.isVisible(), shown(page, "definition")) == (True, COAST.splitlines()[0])


@pytest.mark.parametrize("view", [TermView.UNDECIDED, TermView.UNLISTED])
def test_quick_keys_decide_on_one_row_after_another(user, page, view):
    user.show(view)
    first = terms(user)[:5]
    user.type(page.entries.table, "ar", wait=False)
    user.type(page.entries.table, "r")
    user.type(page.entries.table, "a")
    decisions = [entry(user, term.split(" (")[0]).decision for term in first[:4]]
    assert decisions == ["accepted", "rejected", "rejected", "accepted"]
    assert (terms(user)[0], shown(page)) == (first[4], first[4])
    page.filter.setText("sediment")
    user.type(page.entries.table, "r")  # Before the rows have followed the filter.
    assert sum(entry.decision != "undecided" for entry in entries(user)) == 4


def test_any_spelling_or_phrase_is_found_and_an_empty_view_says_what_to_try(user, page):
    table = page.entries.table
    user.enter(page.filter, "Saltmarsh")
    assert (terms(user)[0], page.entry.total.text()) == ("salt marsh", "5 uses")
    user.enter(page.filter, "like mirrors in")
    assert terms(user, "Uses") == ["1"]
    user.enter(page.filter, "qqq")
    assert (terms(user), "Try fewer" in table.advice) == ([], True)
    page.filter.clear()
    for view in OF_THE_GLOSSARY:
        user.show(view)
        assert page.entry.boxes["headword"].isVisible() == bool(terms(user))
    assert "press R" in table.advice
    user.show(TermView.UNLISTED)
    table.sortByColumn(1, Qt.DescendingOrder)
    user.wait()
    assert terms(user) == sorted(terms(user), key=str.casefold, reverse=True)


@pytest.mark.parametrize(
    ("name", "on_page"), [("a.tbx", "Search"), ("a.xlsx", "Glossary"), ("a.csv", "Glossary")]
)
def test_a_dropped_glossary_is_imported(user, page, tmp_path, name, on_page):
    definition = "A sheet of ice that drifts on the sea, as the old glossary has it."
    earlier = [GlossaryEntry(headword="ice floe", definition=definition), *entries(user)]
    write_glossary(earlier, tmp_path / name)
    user.choose(on_page)
    user.drop(tmp_path / name)
    if "What does" in user.notices:
        user.press("An earlier glossary")
    user.show(TermView.GONE)
    assert (terms(user), shown(page, "definition")) == (["ice floe"], definition)
    assert len(user.window.workspace.corpora.entries) == 1
