"""What `context`, `spelling` and `fused` promise for any base."""

from itertools import product

import numpy as np
import pytest

from rarevec import (
    CancelledError,
    Edits,
    Evidence,
    InferenceSettings,
    Inferrer,
    Monitor,
    SettingError,
    SourceError,
    Status,
    Vectors,
    load_starter,
)
from rarevec.vectors.arrays import cosine
from tests.inference.topics import WORDS, Local, Remote, inferrer, topic_of, topical

AWKWARD_WORDS = [
    "",
    "\u00ad",
    " ",
    "?!",
    "-",
    "a",
    "x" * 5000,
    "riv " * 5,
    "熊猫",
    "🦦",
    "\udcff",
    "3.14",
]


def with_zero_rows(every):
    matrix = topical().matrix.copy()
    matrix[::every] = 0
    return Vectors(WORDS, matrix)


BASES = {
    "one word": lambda: topical(words=WORDS[:1]),
    "five words": lambda: topical(words=WORDS[:5]),
    "some zero rows": lambda: with_zero_rows(2),
    "only zero rows": lambda: with_zero_rows(1),
    "equal rows": lambda: Vectors(WORDS, np.ones((len(WORDS), 4))),
    "dim 1": lambda: topical(1),
    "dim 2": lambda: topical(2),
    "dim 3": lambda: topical(3),
    "cased": lambda: topical(words=[word.title() for word in WORDS]),
    "numbers": lambda: topical(words=list(map(str, range(30)))),
    "large mean": lambda: topical(mean=20, scale=50),
}


@pytest.mark.parametrize("sources", [[], [Local()]], ids=["no source", "a source"])
@pytest.mark.parametrize("kind", BASES)
def test_any_base_and_any_word_give_a_sound_vector_or_a_reason(kind, sources):
    base = BASES[kind]()
    for method, refine in product(["context", "spelling", "fused"], [False, True]):
        infer = inferrer(base, sources, method=method, refine=refine).infer
        for word in ["otter", "rivbas", "rivba-sunba", base.words[-1], *AWKWARD_WORDS]:
            result = infer(word)
            assert result.summary
            assert (result.vector is None) == (result.status == Status.NO_EVIDENCE)
            if result.vector is not None:
                assert (result.vector.shape, result.vector.dtype) == ((base.dim,), np.float32)
                assert np.isfinite(result.vector).all()
            if result.status not in (Status.KNOWN, Status.NO_EVIDENCE):
                assert sum(each.share for each in result.shares) == pytest.approx(1)
                assert 0 <= result.expected_cosine <= 1


@pytest.mark.parametrize("kind", ["cased", "large mean"])
@pytest.mark.parametrize(
    ("method", "word", "topic"),
    [("context", "otter", 0), ("fused", "otter", 0), ("spelling", "sunbas", 1)],
)
def test_a_vector_lands_in_its_topic_with_the_bases_length_and_mean(kind, method, word, topic):
    base = BASES[kind]()
    vector = inferrer(base, [Local()], method=method).infer(word).vector
    assert topic_of(vector, base) == topic
    lengths, mean = np.linalg.norm(base.matrix, axis=1), base.matrix.mean(axis=0)
    assert lengths.min() <= np.linalg.norm(vector) <= lengths.max()
    to_mean = [cosine(row, mean) for row in base.matrix]
    assert min(to_mean) <= cosine(vector, mean) <= max(to_mean)


def test_only_refining_changes_a_known_word_and_the_base_never_changes():
    counts = [10**6] * (len(WORDS) - 2) + [40, 2]
    base = Vectors(WORDS, topical().matrix.copy(), counts)
    words = WORDS[-3:]
    for result in inferrer(base, [Local()]).infer_all(words):
        assert result.status == Status.KNOWN
        assert np.array_equal(result.vector, base[result.word])
    common, scarce, rare = inferrer(base, [Local()], refine=True).infer_all(words)
    assert (common.status, scarce.status, rare.status) == ("known", "refined", "refined")
    kept = [s.share for each in (scarce, rare) for s in each.shares if s.evidence == Evidence.BASE]
    assert kept[0] > kept[1]
    assert not np.allclose(rare.vector, base[rare.word])
    assert np.linalg.norm(rare.vector) == pytest.approx(np.linalg.norm(base[rare.word]))
    assert np.array_equal(base.matrix, topical().matrix)


def fit_and_infer(source=None, base=None, monitor=None):
    """Whether base words were searched for, as fitting does, and the vector."""
    source = source or Local()
    vector = inferrer(base or topical(), [source]).infer("otter", monitor=monitor).vector
    return bool(set(source.asked) & set(WORDS)), vector.tolist()


def test_the_fit_is_kept_on_disk_until_the_base_or_a_source_changes():
    was_fitted, vector = fit_and_infer()
    assert was_fitted
    assert fit_and_infer() == (False, vector)
    assert fit_and_infer(base=topical(mean=1))[0]
    changed = Local()
    changed.fingerprint = "second edition"
    assert fit_and_infer(changed)[0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:1000],
        lambda content: content.replace(b"'shape': (", b"'shape': ["),
        lambda content: content.replace(b"PK\x01\x02-\x03-", b"PK\x01\x02-\x03\xff"),
    ],
)
def test_a_damaged_fit_is_made_again(cache, damage):
    first = fit_and_infer()
    (path,) = cache.rglob("*.npz")
    path.write_bytes(damage(path.read_bytes()))
    assert fit_and_infer() == first
    assert not fit_and_infer()[0]


def test_a_cache_that_cannot_be_written_only_costs_time(write, monkeypatch, monitor):
    expected = fit_and_infer()
    monkeypatch.setenv("RAREVEC_CACHE", str(write("a file", "")))
    assert fit_and_infer(monitor=monitor) == expected
    assert "made again next time" in monitor.texts[0]


def test_a_cancelled_fit_is_not_kept(cache):
    monitor = Monitor(lambda progress: progress.stage.startswith("Fitting") and monitor.cancel())
    with pytest.raises(CancelledError):
        fit_and_infer(monitor=monitor)
    assert not list(cache.rglob("*.npz"))


def test_a_source_that_is_not_local_hears_only_of_the_listed_words():
    remote = Remote()
    inferrer(topical(), [Local(), remote]).infer_all(["otter", WORDS[5]])
    assert remote.asked == ["otter"]


def test_a_failing_source_is_noted_and_the_others_still_count():
    class Failing(Remote):
        def search(self, *_):
            raise SourceError("it is closed.")

    result = inferrer(topical(), [Failing(), Local()]).infer("otter")
    assert result.status == Status.INFERRED
    assert result.failures == ("the library failed: it is closed.",)


def test_a_word_whose_search_failed_is_not_said_to_have_no_evidence():
    class Failing(Remote):
        def search(self, *_):
            raise SourceError("it is closed.")

    result = inferrer(topical(), [Failing()]).infer("qq")
    assert (result.status, result.summary) == (Status.FAILED, "the library failed: it is closed.")


def test_without_titles_definitions_and_spelling_the_fused_vector_is_that_of_contexts():
    base, others = topical(), {Evidence.TITLES, Evidence.DEFINITIONS, Evidence.SPELLING}
    fused = inferrer(base, [Local()])
    context = fused.varied(
        settings=InferenceSettings(method="context", language=fused.settings.language)
    )
    edited = fused.infer("otter", edits=Edits(excluded_evidence=frozenset(others)))
    assert np.allclose(edited.vector, context.infer("otter").vector)
    assert not np.allclose(edited.vector, fused.infer("otter").vector)
    nothing = context.infer("otter", edits=Edits(excluded_evidence=frozenset({Evidence.CONTEXTS})))
    assert (nothing.vector, nothing.summary) == (None, "There is no evidence without contexts.")


def test_each_kind_of_edit_moves_the_vector():
    base = topical()
    infer = inferrer(base, [Local()]).infer
    plain = infer("otter")
    for edits in (Edits(added_words=("sunba",)), Edits(definition="a sunba or sunbe")):
        edited = infer("otter", edits=edits)
        assert cosine(edited.vector, base["sunba"]) > cosine(plain.vector, base["sunba"]) + 0.1
        assert Evidence.EDITS in [each.evidence for each in edited.shares]

    named = plain.shares[0].words[0]
    edited = infer("otter", edits=Edits(excluded_words=frozenset({named})))
    assert not np.allclose(edited.vector, plain.vector)
    assert all(named not in each.words for each in edited.shares)

    edited = infer("otter", edits=Edits(excluded_hits=frozenset({plain.hits[0].hit})))
    assert not np.allclose(edited.vector, plain.vector)
    assert [bool(read.dropped) for read in edited.hits] == [True, False, False, False, False]


def test_edits_that_cannot_work_are_named(monitor):
    infer = inferrer(topical(), []).infer
    with pytest.raises(SettingError, match="“heron” cannot be a related word"):
        infer("otter", edits=Edits(added_words=("heron",)))
    infer("otter", edits=Edits(definition="a swimming mammal"), monitor=monitor)
    assert "The definition changes nothing" in monitor.texts[0]


def test_only_a_vector_from_spelling_alone_is_a_guess():
    guessed, inferred = inferrer(topical(), [Local()]).infer_all(["sunbas", "otter"])
    assert (guessed.status, inferred.status) == (Status.GUESSED, Status.INFERRED)
    assert "spelling alone" in guessed.summary


@pytest.mark.parametrize(
    ("word", "near"),
    [
        ("hosptial", "hospital"),
        ("goverrnment", "government"),
        ("elephannt", "elephant"),
        ("volcanoed", "volcano"),
        ("guitarless", "guitar"),
        ("river otter", "otter"),
        ("ViolinConcerto", "concerto"),
    ],
)
def test_with_the_starter_spelling_finds_the_right_word(word, near):
    starter = load_starter()
    result = Inferrer(starter, []).infer(word)
    assert result.status == Status.GUESSED
    assert near in dict(starter.most_similar(result.vector, 30))
