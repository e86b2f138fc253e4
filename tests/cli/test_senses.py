import json

import pytest

from rarevec import Project, read_vectors, write_vectors
from tests.adaptation.homonyms import Homonyms
from tests.adaptation.world import World


@pytest.fixture
def homonyms(tmp_path):
    made = Homonyms(World(tmp_path), tmp_path / "text.jsonl")
    write_vectors(made.base, tmp_path / "base.bin")
    return made


def test_senses_are_listed_with_their_documents(run, homonyms):
    command = "senses text.jsonl vimto 'salt lick' seldo absent --vectors base.bin"
    status, out, err = run(f"{command} --json")
    records = json.loads(out)
    assert (status, [record["term"] for record in records]) == (
        0,
        ["vimto", "salt lick", "seldo", "absent"],
    )
    for record in records[:2]:
        documents = [sense["documents"] for sense in record["senses"]]
        assert documents == homonyms.documents(record["term"])
        assert all(sense["neighbours"] and sense["examples"] for sense in record["senses"])
    assert [len(record["senses"]) for record in records[2:]] == [1, 0]
    assert "seldo: 12 uses. Telling senses apart takes 24." in err
    status, out, _ = run(command)
    assert "vimto: 3 senses in 130 uses\n  #1: 54%, 70 uses\n     Near: " in out
    assert "absent: the corpus never uses it." in out


def test_a_project_keeps_names_and_the_choice_and_exports_the_senses(run, homonyms, tmp_path):
    _, _, err = run("adapt text.jsonl --vectors base.bin --project p.rarevec --senses -o first.txt")
    assert "in several senses: " in err
    assert run("senses p.rarevec vimto --name '3=a dance' --choose 3")[0] == 0
    assert "#1 a dance (chosen): 15%" in run("senses p.rarevec vimto")[1]
    assert run("update p.rarevec --senses -o second.txt")[0] == 0
    first, second = (read_vectors(tmp_path / f"{name}.txt") for name in ("first", "second"))
    assert second["vimto"] == pytest.approx(first["vimto#3"], abs=1e-4)
    assert second["vimto#2"] == pytest.approx(first["vimto"], abs=1e-4)
    assert "vimto: 2 senses" in run("senses p.rarevec vimto --merge 2,3")[1]
    assert "#1: 54%" in run("senses p.rarevec vimto --reset")[1]

    for command, code, message in [
        ("senses text.jsonl vimto --choose 2", 2, "give a project and one word"),
        ("senses p.rarevec vimto --name dance", 2, "not the number of a sense"),
        ("senses p.rarevec vimto --name 2", 2, "NUMBER=NAME"),
        ("senses p.rarevec vimto --merge 1,2 --choose 1", 2, "one at a time"),
        ("senses p.rarevec vimto --choose 0", 1, "none is 0"),
        ("senses p.rarevec ' '", 2, "Give a word"),
        ("update p.rarevec --senses", 1, "Give -o too"),
    ]:
        status, _, err = run(command)
        assert (status, message in err) == (code, True), command


def test_a_choice_that_waits_for_an_online_source_says_so(run, homonyms, server):
    run("adapt text.jsonl --vectors base.bin --project p.rarevec")
    project = Project.open("p.rarevec")
    project.add_source(f"searxng:{server.url}")
    project.save("p.rarevec")
    _, _, err = run("senses p.rarevec vimto --choose 3")
    assert "“rarevec update --online” applies it" in err
    assert not server.requests
