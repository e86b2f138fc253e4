"""The public functions for terms and synonyms, and what a decision on a group keeps."""

import numpy as np
import pytest

from rarevec import (
    Decision,
    FileError,
    ReadOptions,
    Reason,
    SettingError,
    SynonymGroup,
    Vectors,
    find_synonyms,
    find_terms,
    write_synonyms,
    write_vectors,
)
from rarevec.terms.doubts import Suggestion
from rarevec.terms.review import ReviewedGroup, listed_groups, with_decision

SENTENCE = "Deep vein thrombosis (DVT) is a clot."
TEXT = f"{SENTENCE}\nWe treat DVT with zorvex. The zorvex thins blood, and a clot melts in zorvex."
GROUP = SynonymGroup(("DVT", "deep vein thrombosis"), Reason.ABBREVIATION, SENTENCE)


def test_terms_are_those_that_the_base_lacks_unless_all_are_wanted(write, tmp_path):
    path, base = write("a.txt", TEXT), Vectors(["zorvex", "x"], np.eye(2), [5000, 5000])
    write_vectors(base, tmp_path / "base.txt")

    def texts(*given, **settings):
        return {term.text for term in find_terms(str(path), *given, **settings)}

    assert "zorvex" in texts() - texts(base)
    assert texts(base) == texts(tmp_path / "base.txt")
    assert texts(base, with_known=True) == texts(base) | {"zorvex"}
    assert texts(with_known=True, min_count=3) == {"zorvex"}


def test_a_language_without_a_starter_lists_all_and_asks_for_a_base(write, monitor):
    path, options = write("a.txt", TEXT), ReadOptions(language="sv")
    assert "zorvex" in [term.text for term in find_terms(path, options=options, monitor=monitor)]
    assert [warning.settings for warning in monitor.warnings] == [("vectors",)]


def test_mistakes_are_named(write):
    path = write("a.txt", TEXT)
    with pytest.raises(SettingError, match="min-count must be at least 1"):
        find_terms(path, min_count=0)
    with pytest.raises(SettingError, match="vectors must be Vectors or the path"):
        find_terms(path, {"otter": [1, 0]})
    with pytest.raises(FileError, match="holds vectors"):
        find_synonyms(write("base.vec", "2 2\na 1 0\nb 0 1\n"))
    with pytest.raises(SettingError, match="groups must be"):
        write_synonyms([("a", "b")], path.with_name("out.txt"))


def test_synonyms_are_found_with_their_evidence_and_written(write, tmp_path):
    (listed,) = find_synonyms(write("a.txt", TEXT))
    assert (listed.group, listed.status, listed.doubt) == (GROUP, "live", "")
    write_synonyms([listed], str(tmp_path / "out.txt"))
    assert "DVT, deep vein thrombosis" in (tmp_path / "out.txt").read_text().splitlines()


def test_a_decision_keeps_no_sentence_and_the_listing_shows_the_present_one():
    reviews = with_decision((), [GROUP], Decision.ACCEPTED)
    assert SENTENCE not in repr(reviews)
    (listed,) = listed_groups([Suggestion(GROUP, "")], reviews)
    assert (listed.group.evidence, listed.decision) == (SENTENCE, Decision.ACCEPTED)


def test_the_sentence_that_an_older_project_stored_serves_while_there_is_no_other():
    older = SynonymGroup(GROUP.terms, GROUP.reason, "An older sentence.")
    reviews = with_decision((ReviewedGroup(older, Decision.ACCEPTED),), [GROUP], Decision.REJECTED)
    assert listed_groups([], reviews)[0].group == older
    assert listed_groups([Suggestion(GROUP, "")], reviews)[0].group == GROUP
