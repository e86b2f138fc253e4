"""Where a phrase is found in a passage, and the evidence of the parts that the base lacks."""

import numpy as np
import pytest

from rarevec import Edits, Evidence, Hit, Method, Monitor, Status
from rarevec.inference.fused.clues import ParsedHit
from rarevec.inference.neighbours import infer_otherwise
from rarevec.text.language import get_language
from tests.inference.topics import Local, Remote, inferrer, topic_of, topical

PHRASE = "otter sunba"
"""Only "otter" has hits, and only "sunba" is in the base."""


def shares(result):
    return {each.evidence: each.share for each in result.shares}


@pytest.mark.parametrize("word", ["salt marsh", "Salt-Marsh", "salt_marsh"])
@pytest.mark.parametrize("written", ["Salt marsh", "salt-marsh", "salt_marsh", "saltmarsh"])
def test_contexts_lie_around_the_whole_phrase(word, written):
    hit = ParsedHit(word, Hit("", f"Salt mines, a {written} with reeds", ""), get_language("en"))
    assert hit.sides(hit.passages[0]) == (["a", "mines", "salt"], ["with", "reeds"])


def test_one_word_of_a_phrase_is_no_anchor():
    hit = ParsedHit("salt marsh", Hit("", "wet salt land", ""), get_language("en"))
    assert hit.sides(hit.passages[0]) == ([], ["wet", "salt", "land"])


def test_the_phrases_own_words_and_far_words_are_not_its_context():
    class Passage(Remote):
        def search(self, word, limit, monitor):
            return [Hit("", f"sunba sunbe {'x ' * 40} folba sunba rivba folbe", self.name)]

    result = inferrer(topical(), [Passage()], method="context").infer("sunba rivba")
    assert set(result.shares[0].words) == {"folba", "folbe"}


def test_the_hits_of_a_part_are_reported_as_what_they_are():
    infer = inferrer(topical(), [Local()]).infer
    result, part = infer(PHRASE), infer("otter")
    assert (result.status, result.summary[-7:]) == (Status.INFERRED, "5 hits.")
    assert [read.hit for read in result.hits] == [read.hit for read in part.hits]
    assert set(shares(result)) == {Evidence.TITLES, Evidence.CONTEXTS, Evidence.SPELLING}
    assert sum(shares(result).values()) == pytest.approx(1)
    ratios = [shares(result)[kind] / shares(part)[kind] for kind in ("titles", "contexts")]
    assert ratios[0] == pytest.approx(ratios[1])


def test_without_the_evidence_of_its_part_a_phrase_is_a_guess():
    base = topical()
    infer = inferrer(base, [Local()]).infer
    hits = [read.hit for read in infer(PHRASE).hits]
    unsearched = inferrer(base, [Local()], method="spelling").infer(PHRASE).vector
    for edits in (
        Edits(excluded_hits=hits),
        Edits(excluded_evidence=["titles", "contexts"]),
        Edits(excluded_words="Otter"),
    ):
        result = infer(PHRASE, edits=edits)
        assert result.status == Status.GUESSED
        assert np.array_equal(result.vector, unsearched)
    excluded = infer(PHRASE, edits=Edits(excluded_hits=hits)).hits
    assert [read.dropped for read in excluded] == ["excluded by you"] * 5


def test_without_spelling_a_phrase_rests_on_the_hits_of_its_part():
    base = topical()
    result = inferrer(base, [Local()]).infer(PHRASE, edits=Edits(excluded_evidence="spelling"))
    assert set(shares(result)) == {Evidence.TITLES, Evidence.CONTEXTS}
    assert topic_of(result.vector, base) == 0


def test_an_excluded_word_does_not_count_in_the_hits_of_a_part():
    infer = inferrer(topical(), [Local()]).infer
    named = next(each for each in infer(PHRASE).shares if each.evidence == "contexts").words[0]
    result = infer(PHRASE, edits=Edits(excluded_words=named))
    assert all(named not in each.words for each in result.shares)


def test_a_stop_word_in_a_phrase_is_not_inferred_in_its_place():
    remote = Remote()
    result = inferrer(topical(), [remote], stop_words=["sunba", "otter"]).infer(PHRASE)
    assert (result.hits, {"sunba", "otter"} & set(remote.asked)) == ((), set())


@pytest.mark.parametrize("method", list(Method))
def test_another_method_replays_the_hits_of_a_part_as_the_parts(method):
    base, remote = topical(), Remote()
    fused = inferrer(base, [remote])
    earlier = fused.infer(PHRASE)
    remote.asked.clear()
    again = infer_otherwise(fused, earlier, method, Edits(), Monitor())
    assert remote.asked == []
    assert np.array_equal(
        again.vector, inferrer(base, [remote], method=method).infer(PHRASE).vector
    )
