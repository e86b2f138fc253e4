"""A glossary's entries, the user's edits of them, and importing an earlier one."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

import rarevec
from rarevec import Decision, GlossaryEntry, Monitor, Project, ReadOptions, SettingError
from rarevec.project.glossary import glossary_compiler, with_split
from rarevec.terms.glossary.edits import GlossaryEdits
from rarevec.terms.glossary.importing import with_imported
from tests.adaptation.homonyms import Homonyms
from tests.adaptation.world import World
from tests.terms.test_definitions import DEFINITIONS
from tests.terms.texts import COAST

LINES = COAST.splitlines()


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("glossaries")


@pytest.fixture(autouse=True)
def cache(shared_cache, monkeypatch):
    """One for all these tests, so that each text is learned once."""
    monkeypatch.setenv("RAREVEC_CACHE", str(shared_cache))


@pytest.fixture
def project(write):
    return Project.for_corpus(write("coast.txt", COAST))


@pytest.fixture
def glossary(project):
    return project.glossary()


@pytest.fixture
def homonyms(tmp_path):
    """A project in which "vimto" has senses of 70, 40 and 20 uses, and "salt lick" of 40 and 25."""
    made = Homonyms(World(tmp_path), tmp_path / "text.jsonl")
    project = Project.for_corpus(made.corpus, made.base)
    project.glossary().size = 0
    project.glossary().edit("lonor", related=["vimto", "salt lick"])
    project.glossary().size = 6
    return project


def named(glossary, headword):
    return [entry for entry in glossary.entries if entry.headword == headword]


def test_an_entry_gathers_what_the_text_says_of_a_concept(glossary):
    marsh = glossary["salt marsh"]
    assert (marsh.uses, set(marsh.variants)) == (5, {"salt marshes", "saltmarsh"})
    assert (marsh.definition, "coast" in marsh.definition_source) == (LINES[0], True)
    assert marsh.example in LINES[1:4]
    assert "salt marsh" in glossary["mudflat"].related
    carbon, plant = glossary["SOC"], glossary["marsh samphire"]
    assert (carbon.headword, carbon.abbreviation, carbon.uses) == ("soil organic carbon", "SOC", 4)
    assert ({plant.headword, *plant.other_names}, plant.uses) == (
        {"glasswort", "marsh samphire"},
        4,
    )
    kinds = [entry.kind == "name" for entry in glossary.entries]
    assert kinds == sorted(kinds)
    assert glossary.entries[-1].headword == "Estuary Research Council"


@pytest.mark.parametrize("language", ["de", "zh"])
def test_other_languages_have_entries_too(write, language):
    expected = DEFINITIONS[language]
    path, options = write("t.txt", "\n".join(expected.values())), ReadOptions(language=language)
    project = Project(options=options)
    project.adapt_to(path, options=options)
    compiler = glossary_compiler(project._state, Monitor(), senses=False)
    found = {e.headword: e.definition for _, e in compiler.compile(GlossaryEdits(9), Monitor())}
    assert {name: found.get(name) for name in expected} == expected


def test_each_field_can_be_edited_and_the_others_stay(glossary):
    before = glossary["mudflat"]
    glossary.edit("mudflat", headword=" tidal  flat ", note="Check.", decision=Decision.ACCEPTED)
    renamed = replace(before, headword="tidal flat", note="Check.")
    renamed = replace(renamed, decision=Decision.ACCEPTED, variants=("mudflat", "mudflats"))
    assert glossary["tidal flat"] == renamed
    glossary.edit("tidal flat", definition="Bare silt.", example="Mud.", related=["crab", "SOC"])
    entry = glossary["tidal flat"]
    assert (entry.definition, entry.definition_source, entry.example) == ("Bare silt.", "", "Mud.")
    assert (entry.related, entry.note) == (("crab", "soil organic carbon"), "Check.")
    glossary.edit("crab", headword="shore crab")
    assert glossary["tidal flat"].related[0] == "shore crab"
    assert "tidal flat" in glossary["shore crab"].related


def test_the_size_leaves_edited_entries_and_a_rejected_one_is_not_written(glossary, tmp_path):
    best = [entry.headword for entry in glossary.entries[:2]]
    glossary.edit("sea wall", definition="Not in the text.")
    glossary.size = 2
    assert [entry.headword for entry in glossary.entries] == [*best, "sea wall"]
    glossary.edit(best[0], decision=Decision.REJECTED)
    assert glossary.write(tmp_path / "out.csv") == 2
    assert [e.headword for e in rarevec.read_glossary(tmp_path / "out.csv")] == [
        best[1],
        "sea wall",
    ]


def test_merging_adds_the_uses_and_keeps_what_was_written_for_each(glossary):
    uses = glossary["mudflat"].uses + glossary["tidal creek"].uses
    glossary.edit("mudflat", definition="Mine.", example="First.")
    glossary.edit("tidal creek", headword="gut", definition="Too.", example="Second.", note="N.")
    glossary.merge(["mudflat", "gut"])
    entry = glossary["mudflat"]
    assert (entry.uses, entry.other_names) == (uses, ("tidal creek", "gut"))
    assert (entry.definition, entry.note) == ("Mine.", "N.\nToo.\nSecond.")
    glossary.split("mudflat", ["tidal creek"])
    assert glossary["tidal creek"].definition == LINES[6]
    assert glossary["mudflat"].uses + glossary["tidal creek"].uses == uses


@pytest.mark.parametrize("form", ["saltmarsh", "salt marsh"])
def test_a_variant_is_split_off_moved_and_merged_back(glossary, form):
    glossary.edit("salt marsh", headword="salting", note="Mine.")
    glossary.split("salting", [form])
    [single], rest, flats = named(glossary, form), glossary["salting"], glossary["mudflat"].uses
    assert (single.uses + rest.uses, single.definition, rest.note) == (5, "", "Mine.")
    glossary.merge(["mudflat", single])
    assert (glossary["mudflat"].uses, glossary["salting"].uses) == (flats + single.uses, rest.uses)
    glossary.split("mudflat", [form])
    glossary.merge(["salting", *named(glossary, form)])
    assert (glossary["salting"].uses, glossary["salting"].note) == (5, "Mine.")


def test_an_abbreviation_and_a_further_sense_are_split_off(glossary):
    glossary.split("soil organic carbon", "SOC")
    assert [glossary[name].uses for name in ("SOC", "soil organic carbon")] == [2, 2]
    glossary.split("cordgrass")
    glossary.edit(named(glossary, "cordgrass")[1], definition="A rope.")
    senses = [(entry.sense, entry.definition) for entry in named(glossary, "cordgrass")]
    assert senses == [(1, LINES[12]), (2, "A rope.")]


def test_what_cannot_be_done_is_refused(glossary):
    before = glossary.entries
    for attempt, message in [
        (lambda: glossary["walrus"], "no entry “walrus”"),
        (lambda: glossary.merge(["SOC", "soil organic carbon"]), "two or more"),
        (lambda: glossary.merge([]), "two or more"),
        (lambda: glossary.split("mudflat", ["walrus"]), "no variant"),
        (lambda: glossary.edit(" ", note="x"), "no entry"),
    ]:
        with pytest.raises(SettingError, match=message):
            attempt()
    assert glossary.entries == before


def test_senses_have_entries_whose_uses_add_up(homonyms):
    glossary = homonyms.glossary()
    senses = named(glossary, "vimto")
    assert [(entry.sense, entry.uses) for entry in senses] == [(1, 70), (2, 40), (3, 20)]
    glossary.edit(senses[1], note="The second.")
    glossary.merge([senses[1], senses[2]])
    assert [(e.uses, e.note) for e in named(glossary, "vimto")] == [(70, ""), (60, "The second.")]
    glossary.merge(["lonor", named(glossary, "salt lick")[1]])
    assert (glossary["lonor"].uses, glossary["salt lick"].uses) == (90 + 25, 40)
    glossary.split("lonor", ["salt lick"])
    assert [entry.uses for entry in named(glossary, "salt lick")] == [40, 25]


def test_edits_are_saved_and_outlast_changes_of_the_corpus(project, glossary, write, tmp_path):
    glossary.edit("mudflat", headword="tidal flat", definition="Bare silt.", related=["cordgrass"])
    glossary.merge(["tidal creek", "estuary"])
    glossary.split("salt marsh", ["saltmarsh"])
    glossary.size, glossary.min_count = 7, 2
    project.update()
    project.save(path := tmp_path / "p.rarevec")
    assert Project.open(path).glossary().entries == glossary.entries
    for text, uses in (COAST + "A mudflat dries.\n", 5), (LINES[4], 1), ("Owls hunt voles.", 0):
        write("coast.txt", text)
        changed = Project.open(path, monitor=Monitor(on_warning=lambda _: None))
        changed.update()
        entry = changed.glossary()["tidal flat"]
        assert (entry.uses, entry.definition, entry.related) == (uses, "Bare silt.", ("cordgrass",))
        assert changed.glossary()["tidal creek"].other_names == ("estuary",)


def test_no_sentence_is_stored_that_the_user_did_not_give(project, glossary):
    glossary.compare_with(glossary.entries)
    glossary.merge(["mudflat", "cordgrass"])
    glossary.split("salt marsh")
    glossary.edit("tidal creek", example=LINES[7], decision=Decision.ACCEPTED)
    assert [line for line in LINES if line[:40] in repr(project._state.setup)] == [LINES[7]]


@pytest.mark.parametrize("corpus", ["project", "homonyms"])
def test_random_edits_lose_nothing_and_count_no_use_twice(request, corpus):
    state, monitor = request.getfixturevalue(corpus)._state, Monitor()
    compiler = glossary_compiler(state, monitor)
    for seed in range(6):
        chance, edits, written = random.Random(seed), replace(state.setup.glossary, size=6), set()
        compiled = compiler.compile(edits, monitor)
        for step in range(30):
            (concept, entry), other = chosen, _ = chance.choice(compiled), chance.choice(compiled)
            field, text = chance.choice(["definition", "example", "note"]), f"<{step}>"
            names = [*entry.variants, *entry.other_names, *filter(None, [entry.abbreviation])]
            with suppress(SettingError):
                match chance.choice(
                    ["write", "write", "rename", "merge", "merge", "split", "twin"]
                ):
                    case "write" if not getattr(concept.edit, field):
                        edits = edits.changed([concept.edit], **{field: text})
                        written.add(text)
                    case "rename":
                        edits = edits.changed([concept.edit], headword=f"name {step}")
                    case "merge":
                        edits = edits.merged([concept.edit, other.concept.edit])
                    case "split" if names:
                        edits = with_split(edits, chosen, [chance.choice(names)])
                    case "twin" if step % 2:
                        edits = with_split(edits, chosen, [])
                    case "twin":
                        earlier = [entry for _, entry in compiled]
                        edits = with_imported(edits, compiled, earlier, compiler.index)
                        again = compiler.compile(edits, monitor)
                        assert [e for _, e in again] == [
                            replace(e, novelty="kept" if e.uses else "gone") for e in earlier
                        ]
            compiled = compiler.compile(edits, monitor)
            shown = repr([entry for _, entry in compiled])
            assert [text for text in written if text not in shown] == [], (seed, step)
            assert len({concept.edit.key for concept, _ in compiled}) == len(compiled)
            lists = (compiler.uses(own, monitor) for own, _ in compiled if not own.edit.twin)
            counted = Counter(
                (place, uses.runs[form])
                for uses in lists
                for place, form in zip(uses.places.tolist(), uses.forms.tolist(), strict=True)
            )
            assert max(counted.values()) == 1, (seed, step)


@pytest.mark.parametrize("suffix", ["xlsx", "tbx", "csv"])
def test_an_export_comes_back_unchanged_and_then_with_a_colleagues_edits(
    glossary, tmp_path, suffix
):
    path = tmp_path / f"out.{suffix}"
    glossary.edit("cordgrass", definition="Mine.", note="Ask Ann.")
    glossary.split("tidal creek")
    before = glossary.entries
    glossary.write(path)
    glossary.compare_with(rarevec.read_glossary(path))
    assert glossary.entries == [replace(entry, novelty="kept") for entry in before]

    changes = {
        "salt marsh": {"headword": "Salt-marsh", "definition": "Theirs.", "definition_source": ""},
        "mudflat": {"headword": "tidal flat", "variants": (), "related": ("cordgrass",)},
        "cordgrass": {"definition": "Better.", "note": "Ask Ann.\nDone."},
    }
    theirs = [replace(e, **changes.get(e.headword, {})) for e in rarevec.read_glossary(path)]
    theirs = [entry for entry in theirs if entry.headword != "soil organic carbon"]
    rarevec.write_glossary([*theirs, GlossaryEntry(headword="sea wall", abbreviation="SW")], path)
    glossary.compare_with(rarevec.read_glossary(path))
    once, marsh, flat, grass = glossary.entries, *map(glossary.__getitem__, changes)
    assert (marsh.headword, marsh.definition, marsh.uses) == ("Salt-marsh", "Theirs.", 5)
    assert (flat.headword, flat.related, flat.uses) == ("tidal flat", ("cordgrass",), 4)
    assert (grass.definition, grass.note) == ("Mine.", "Ask Ann.\nDone.\nBetter.")
    assert (glossary["SOC"].novelty, glossary["sea wall"].novelty) == ("new", "gone")
    assert (glossary["sea wall"].abbreviation, len(once)) == ("SW", len(before) + 1)
    glossary.compare_with(rarevec.read_glossary(path))
    assert glossary.entries == once


def test_a_list_in_capitals_changes_no_headword(glossary):
    names = "Mudflat", "Soil Organic Carbon (SOC)"
    glossary.compare_with(GlossaryEntry(headword=name) for name in names)
    kept = {entry.headword for entry in glossary.entries if entry.novelty == "kept"}
    assert kept == {"mudflat", "soil organic carbon"}


def test_a_books_own_glossary_is_taken_in_whole(shared):
    jobs, monitor = shared / "data/jobs", Monitor()
    earlier = rarevec.read_glossary(jobs / "astronomy-glossary.csv")
    state = Project.for_corpus(jobs / "astronomy.jsonl.xz")._state
    compiler, edits = glossary_compiler(state, monitor, senses=False), GlossaryEdits(size=100)
    rounds = []
    for _ in range(2):
        edits = with_imported(edits, compiler.compile(edits, monitor), earlier, compiler.index)
        rounds.append([entry for _, entry in compiler.compile(edits, monitor)])
    assert rounds[0] == rounds[1]
    imported = [entry for entry in rounds[0] if entry.novelty != "new"]
    assert Counter(e.definition for e in imported) == Counter(e.definition for e in earlier)
    assert sum(entry.novelty == "gone" for entry in imported) < 0.05 * len(earlier)
