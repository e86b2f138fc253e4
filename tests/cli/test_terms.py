import csv
import json
import re
import textwrap

import numpy as np
import pytest

import rarevec
from rarevec import Monitor, OnlineOptions, load_starter, read_vectors
from rarevec.project.opening import open_project
from rarevec.terms.review import Decision
from tests.terms.texts import COAST, MARSH


@pytest.fixture(autouse=True)
def marsh(write):
    return write("marsh.txt", MARSH)


def listed(run, flags=""):
    status, out, _ = run(f"terms marsh.txt --json {flags}")
    assert status == 0
    return json.loads(out)


def test_terms_lists_those_that_need_a_vector_best_first(run):
    found, everything = listed(run), listed(run, "--all")
    assert [each["score"] for each in found] == sorted((e["score"] for e in found), reverse=True)
    by_term = {each["written"]: each for each in found}
    assert by_term["MAT"]["term"] == "mat"
    assert by_term["salt marsh"]["uses"] == 5
    assert "sediment" not in by_term
    assert "sediment" in [each["term"] for each in everything]
    assert listed(run, "--all --limit 3") == everything[:3]
    assert min(each["uses"] for each in listed(run, "--all --min-count 3")) == 3


def test_terms_prints_a_table_and_writes_one(run, tmp_path):
    assert "saltmarsh; salt marshes" in run("terms marsh.txt")[1]
    assert run("terms marsh.txt -o out.csv")[0] == 0
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(r["term"], int(r["uses"])) for r in rows] == [
        (e["term"], e["uses"]) for e in listed(run)
    ]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("terms marsh.txt -o out.doc", ".csv, .json, .xlsx or .tbx"),
        ("terms marsh.txt --glossary -o out.json", ".xlsx, .tbx or .csv"),
        ("terms marsh.txt --earlier nothing.csv -o out.csv", "nothing.csv"),
        ("terms nothing.txt", "nothing.txt"),
        ("synonyms marsh.txt -o marsh.txt", "marsh.txt"),
        ("synonyms marsh.txt -o out.json", ".txt"),
        ("synonyms marsh.txt -o nowhere/out.txt", "nowhere"),
    ],
)
def test_a_bad_name_is_refused(run, marsh, command, message):
    status, _, told = run(command)
    assert status == 1
    assert message in told
    assert marsh.read_text() == MARSH


def test_records_have_a_headword_and_any_definition(run, marsh):
    marsh.write_text(COAST)
    found = {record["headword"]: record for record in listed(run, "--all")}
    assert found["salt marsh"]["definition"] == COAST.splitlines()[0]
    assert found["Estuary Research Council"]["definition"] is None


def test_terms_writes_a_glossary_with_any_of_its_options(run, marsh):
    marsh.write_text(COAST)
    status, out, told = run("terms marsh.txt -o all.xlsx --all --json")
    assert (status, json.loads(out)) == (0, listed(run, "--all"))
    entries = rarevec.read_glossary("all.xlsx")
    assert f"{sum(bool(entry.definition) for entry in entries)} with a definition" in told
    assert {"salt marsh", "Estuary Research Council"} <= {entry.headword for entry in entries}
    assert run("terms marsh.txt -o few.tbx --limit 3")[:2] == (0, "")
    assert len(rarevec.read_glossary("few.tbx")) == 3
    assert run("terms marsh.txt -o used.csv --glossary --min-count 4")[0] == 0
    assert min(entry.uses for entry in rarevec.read_glossary("used.csv")) == 4
    assert run("terms marsh.txt -o later.csv --earlier few.tbx")[0] == 0
    assert [entry.novelty for entry in rarevec.read_glossary("later.csv")].count("kept") == 3
    assert run("terms marsh.txt -o few.tbx --earlier few.tbx")[0] == 1
    assert "-o FILE" in run("terms marsh.txt --glossary")[2]


def test_a_project_gives_its_glossary_and_its_files_are_safe(run, write, tmp_path):
    corpus = write("coast.csv", "text\n" + "".join(f'"{line}"\n' for line in COAST.splitlines()))
    project = rarevec.Project.for_corpus(corpus)
    project.glossary().edit("mudflat", definition="Bare silt.")
    project.save(path := tmp_path / "p.rarevec")
    before = corpus.read_bytes(), path.read_bytes()
    assert run("terms p.rarevec -o out.tbx --limit 2")[0] == 0
    assert "Bare silt." in [entry.definition for entry in rarevec.read_glossary("out.tbx")]
    assert "salt marsh" in run("terms p.rarevec")[1]
    for rest in "-o coast.csv", "-o p.rarevec", "marsh.txt -o out.csv", "--vectors marsh.txt":
        assert run(f"terms p.rarevec {rest}")[0] > 0, rest
    assert (corpus.read_bytes(), path.read_bytes()) == before


def test_a_glossary_in_a_language_without_a_starter_trains_no_base(run, write, monkeypatch):
    monkeypatch.delattr("rarevec.project.project.train")
    write("sv.txt", "En strandäng ligger vid havet. Korna betar på en strandäng.\n" * 2)
    assert run("terms sv.txt --language sv -o out.xlsx")[0] == 0
    assert "strandäng" in [entry.headword for entry in rarevec.read_glossary("out.xlsx")]


@pytest.mark.parametrize("text", ["It is the one.", "Otter."])
def test_a_text_with_next_to_no_terms_gives_a_glossary_and_says_so(run, marsh, tmp_path, text):
    marsh.write_text(text)
    status, _, told = run("terms marsh.txt -o out.xlsx")
    assert (status, "0 with a definition" in told) == (0, True)
    assert (tmp_path / "out.xlsx").exists()


def rules(path):
    return [line for line in path.read_text("utf-8").splitlines() if line[:1] not in "#"]


def test_synonyms_of_a_corpus(run, tmp_path):
    status, _, told = run("synonyms marsh.txt -o out.txt")
    assert sorted(rules(tmp_path / "out.txt")) == [
        "SOC, soil organic carbon",
        "color, colour",
        "salt marsh, saltmarsh",
    ]
    assert (status, "3 live, 2 held back" in told) == (0, True)
    written = (tmp_path / "out.txt").read_text("utf-8")
    assert "ordinary word.\n# MAT, mean annual temperature\n" in written
    assert "narrower term.\n# glasswort, marsh samphire\n" in written


def test_the_table_of_synonyms_tells_which_are_held_back_and_why(run, tmp_path):
    assert run("synonyms marsh.txt -o out.csv")[0] == 0
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    held = {row["term 1"]: row.get("doubt") for row in rows if row.get("status") != "live"}
    assert set(held) == {"MAT", "glasswort"}
    assert "ordinary word" in held["MAT"]


def test_a_query_is_tried_without_writing_a_file(run, write, tmp_path):
    write("more.txt", "The soil organic carbon of a bog.")
    status, shown, _ = run("synonyms marsh.txt more.txt --try SOC --try MAT")
    assert status == 0
    assert "Without synonyms: 1 document\n" in shown
    assert "With synonyms: 2 documents (1 added)" in shown
    assert re.search(r"\+  \d\. more.*\n +The \[soil\] \[organic\] \[carbon\] of a bog.", shown)
    assert "Held back: mat → mean annual temperature" in shown
    assert "--try" in run("synonyms marsh.txt")[2]
    assert run("synonyms marsh.txt more.txt -o out.csv")[0] == 0
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert ("1", "SOC") in [(row["added documents"], row["helped term"]) for row in rows]


def test_queries_add_rules_for_review_and_change_no_live_rule(run, write, tmp_path):
    write("log.csv", "ann,cordgrss\nbob,the salt marsh\neve,cordgrss\njo,zzz\n")
    status, _, told = run("synonyms marsh.txt --queries log.csv -o out.txt")
    assert (status, "--query-column" in told) == (1, True)
    status, _, told = run("synonyms marsh.txt --queries log.csv --query-column 2 -o out.txt")
    assert status == 0
    assert "Queries: 4. With a word that finds nothing: 3." in told
    assert "\n# cordgrss => cordgrss, cordgrass\n" in (tmp_path / "out.txt").read_text("utf-8")
    assert run("synonyms marsh.txt -o plain.txt")[0] == 0
    assert rules(tmp_path / "out.txt") == rules(tmp_path / "plain.txt")
    assert run("synonyms marsh.txt --queries log.csv -o log.csv")[0] == 1


def test_a_text_without_synonyms_gives_a_file_without_rules(run, marsh, tmp_path):
    marsh.write_text("It is the one.")
    assert "the text shows none" in run("synonyms marsh.txt -o out.txt")[2]
    assert rules(tmp_path / "out.txt") == []


def test_in_another_language_the_text_tells_which_abbreviations_are_words(run, write, tmp_path):
    write(
        "fr.txt",
        "La politique agricole commune (PAC) protège la mare et les haies de la ferme.\n"
        "Une mesure agricole rurale européenne (MARE) paie le curage de chaque mare.\n"
        "Le comité européen (CE) a publié ce rapport sur la PAC.\n",
    )
    assert run("synonyms fr.txt --language fr -o out.txt")[0] == 0
    assert rules(tmp_path / "out.txt") == ["PAC, politique agricole commune"]
    assert "# MARE, mesure" in (tmp_path / "out.txt").read_text("utf-8")


def test_adapting_writes_phrases_and_words_in_capitals_but_no_junk(run, tmp_path):
    assert run("adapt marsh.txt -o out.bin --report report.json")[0] == 0
    written, starter = read_vectors(tmp_path / "out.bin"), load_starter()
    assert {"salt_marsh", "tidal_creek", "MAT"} <= set(written.words)
    assert "3f9a7c2e41b8" not in written
    np.testing.assert_array_equal(written["mat"], starter["mat"])
    assert written.similarity("MAT", "temperature") > written.similarity("MAT", "rug") + 0.2
    report = {each["word"]: each for each in json.loads((tmp_path / "report.json").read_text())}
    creek = report["tidal creek"]
    assert (creek["uses"], creek["kind"], len(creek["examples"])) == (3, "phrase", 3)
    assert "contexts" in [each["evidence"] for each in creek["evidence"]]


def test_an_abbreviation_that_the_base_knows_otherwise_is_shifted(marsh):
    marsh.write_text(MARSH + "The bottom boundary current (BBC) scours the creek.\n")
    project = rarevec.adapt(marsh)
    assert project.result("bbc").status == "shifted"
    vectors = project.vectors()
    assert vectors.similarity("bbc", "boundary") > vectors.similarity("bbc", "television")


def test_decisions_survive_an_update_and_shape_what_is_written(run, write, tmp_path):
    run("adapt marsh.txt --project p.rarevec")
    path, monitor = tmp_path / "p.rarevec", Monitor()
    state = open_project(path, monitor, OnlineOptions(offline=True))
    state.words.decide(state.words.register(["tidal creek"]), Decision.ACCEPTED)
    state.words.decide(state.words.register(["saltmarsh", "MAT"]), Decision.REJECTED)
    state.save(path, monitor)
    write("marsh.txt", MARSH.replace("tidal creek", "channel"))
    assert run("update p.rarevec -o out.bin --report report.json")[0] == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert {e["word"]: e["decision"] for e in report if e["decision"] != "undecided"} == {
        "tidal creek": "accepted",
        "saltmarsh": "rejected",
        "MAT": "rejected",
    }
    assert not {"saltmarsh", "MAT"} & set(read_vectors(tmp_path / "out.bin").words)
    assert run("synonyms p.rarevec -o synonyms.txt")[0] == 0
    assert "SOC, soil organic carbon" in rules(tmp_path / "synonyms.txt")


def test_a_word_in_capitals_has_no_meaning_in_the_base(run):
    status, _, told = run("adapt marsh.txt -o out.bin --base-meaning MAT")
    assert (status, "The base lacks “MAT”" in told) == (1, True)


@pytest.mark.parametrize("width", [60, 72, 100])
def test_wrapped_text_gives_the_same_terms(run, marsh, width):
    paragraphs = [MARSH.replace("\n", " ")] * 3
    marsh.write_text("\n\n".join(paragraphs))
    expected = {each["term"]: (each["uses"], each["other_names"]) for each in listed(run)}
    marsh.write_text("\n\n".join(textwrap.fill(each, width) for each in paragraphs))
    assert {e["term"]: (e["uses"], e["other_names"]) for e in listed(run)} == expected
