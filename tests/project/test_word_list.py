import random
from copy import deepcopy

import numpy as np
import pytest

import rarevec
from rarevec import Decision, Edits
from rarevec.project.recipe import Recipe
from rarevec.project.word_list import WordList, WordResult

WORDS = [f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]


@pytest.fixture(scope="module")
def results():
    base = rarevec.Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 4)))
    inferrer = rarevec.Inferrer(base, [], rarevec.InferenceSettings(method=rarevec.Method.COARSE))
    return {word: WordResult(inferrer.infer(word), Recipe().provenance, Edits()) for word in WORDS}


def change(words, seed, results):
    chance = random.Random(seed)
    words.suggest(numbers := words.register(chosen := chance.sample(WORDS, 3)))
    chance.choice(
        [
            lambda: words.add(numbers),
            lambda: words.set_listed(numbers, chance.random() < 0.5),
            lambda: words.decide(numbers, chance.choice(list(Decision))),
            lambda: words.set_edits(int(numbers[0]), Edits(definition=str(seed))),
            lambda: words.store(results[chosen[0]]),
            lambda: words.mark_exported(words.inferences),
            words.clear_results,
        ]
    )()


def contents(words):
    entries = [(own.word, own.exported, own.suggested, own.decision) for own in words.values()]
    return entries, words.dismissed, [words.label(word, Recipe()) for word in words]


def test_a_list_and_its_snapshots_change_as_separate_copies_do(results):
    chance, first = random.Random(0), WordList()
    pairs = [(first, deepcopy(first))]
    kept = {id(result.inference): result.inference for result in results.values()}
    kept |= {id(result): result for result in results.values()}
    for seed in range(300):
        words, copy = chance.choice(pairs)
        if seed % 20 == 0:
            pairs.append((words.snapshot(), deepcopy(copy, dict(kept))))
        change(words, seed, results)
        change(copy, seed, results)
        assert [contents(own) for own, _ in pairs] == [contents(own) for _, own in pairs]
