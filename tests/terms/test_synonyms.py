import csv
import os
import random
import shutil
import subprocess
from itertools import permutations
from pathlib import Path

import pytest

from rarevec import SettingError
from rarevec.project.review import Decision, reviewed_groups, typed_group, with_decision, with_group
from rarevec.terms.synonyms import Reason, SynonymGroup, write_synonyms

AWKWARD = [
    ("1,2-dioxane", "dioxane, cyclic"),
    ("C:\\temp\\", "back\\,slash", "a\\\\b"),
    ("a=>b", "x => y", "=>z", "p=", ">q"),
    ("#tag", "C#", "é 中文"),
]


@pytest.fixture
def read_by_lucene():
    java = Path("/usr/share/java")
    jars = [*java.glob("lucene-core-8*.jar"), *java.glob("lucene-analyzers-common-8*.jar")]
    if len(jars) < 2 or not shutil.which("javac"):
        give_up = pytest.fail if os.environ.get("RAREVEC_REQUIRE_SERVERS") else pytest.skip
        give_up("Debian's liblucene8-java and default-jdk-headless are not installed")

    def read(path):
        program = Path(__file__).with_name("ReadSynonyms.java")
        command = ["java", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp"]
        command += [os.pathsep.join(map(str, jars)), program, path]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8")
        pairs = {tuple(line.split("\t")) for line in printed.stdout.splitlines()}
        return {pair for pair in pairs if pair[0] != pair[1]}

    return read


def test_lucene_reads_back_exactly_the_terms(tmp_path, read_by_lucene):
    chance, signs = random.Random(0), ["\\", ",", "=>", "=", ">", "#", "a", "b c"]
    mixed = [
        tuple(f"{''.join(chance.choices(signs, k=3))}t{n}{chance.choice(signs)}" for n in range(3))
        for _ in range(200)
    ]
    groups = [SynonymGroup(terms, chance.choice(list(Reason))) for terms in AWKWARD + mixed]
    groups.append(SynonymGroup(("MAT", "mean annual temperature"), Reason.ABBREVIATION, "", "MAT"))
    write_synonyms(groups, tmp_path / "synonyms.txt")
    expected = {pair for group in groups for pair in permutations(group.terms, 2)}
    assert read_by_lucene(tmp_path / "synonyms.txt") == expected


def test_csv_has_a_cell_for_each_term_and_runs_no_formula(tmp_path):
    groups = [SynonymGroup(("=1+1", "a,b"), Reason.ALIAS, "why"), typed_group(["x", "y", "z"])]
    write_synonyms(groups, tmp_path / "out.CSV")
    assert list(csv.reader((tmp_path / "out.CSV").read_text("utf-8-sig").splitlines())) == [
        ["term 1", "term 2", "term 3", "reason", "evidence"],
        ["'=1+1", "a,b", "", "alias", "why"],
        ["x", "y", "z", "your own", ""],
    ]


def written(suggested, reviews=()):
    groups = reviewed_groups(suggested, reviews)
    return [each.group.terms for each in groups if each.is_written]


NEAR = SynonymGroup(("ebb", "flood"), Reason.NEAR)
SPELLED = SynonymGroup(("mudflat", "mud flat"), Reason.SPELLING)


def test_nearness_is_written_only_once_accepted_and_then_even_if_it_is_no_longer_suggested():
    assert written([NEAR, SPELLED]) == [SPELLED.terms]
    accepted = with_decision((), [NEAR], Decision.ACCEPTED)
    assert written([NEAR], accepted) == written([], accepted) == [NEAR.terms]
    assert with_decision(accepted, [NEAR], Decision.UNDECIDED) == ()


def test_a_rejection_holds_in_any_order_and_when_the_group_grows_or_shrinks():
    three = SynonymGroup(("mudflat", "mud-flat", "mud flat"), Reason.SPELLING)
    rejected = with_decision((), [three], Decision.REJECTED)
    for terms in (("Mud flat", "mudflat"), (*three.terms, "mudflats")):
        assert written([SynonymGroup(terms, Reason.SPELLING)], rejected) == []


def test_an_edited_group_replaces_the_suggested_one():
    reviews = with_group((), typed_group([" mudflat", "", "tidal  flat"]), SPELLED)
    assert written([SPELLED], reviews) == [("mudflat", "tidal flat")]


@pytest.mark.parametrize("terms", [["otter"], ["otter", "Otter"], ["otter", "=>"]])
def test_a_group_that_a_search_engine_cannot_use_is_refused(terms):
    with pytest.raises(SettingError):
        typed_group(terms)
