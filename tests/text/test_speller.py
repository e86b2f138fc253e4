import random
import string

import pytest
from nltk import edit_distance

from rarevec.text.speller import Speller

WORDS = {"the": 90_000, "estuary": 300, "otter": 200, "other": 2000, "heron": 50, "il6": 40}
SPELLER = Speller(list(WORDS), list(WORDS.values()))


@pytest.mark.parametrize("typed", ["estuay", "estaury", "esttuary", "estuery", "setuarry"])
def test_each_kind_of_slip_leads_to_the_word(typed):
    [(word, chance)] = SPELLER.meant(typed)
    assert word == "estuary"
    assert chance > 0.9


def test_the_commoner_of_two_words_is_likelier():
    (first, likely), (second, unlikely) = SPELLER.meant("oter")
    assert (first, second) == ("other", "otter")
    assert likely == pytest.approx(10 * unlikely)


def test_a_common_word_of_the_language_is_taken_as_meant():
    assert SPELLER.meant("hero")[0][1] > 0.9
    assert SPELLER.meant("hero", general_share=1e-4)[0][1] < 0.01


@pytest.mark.parametrize("typed", ["il7", "th", "", "x" * 5000])
def test_codes_and_words_of_odd_lengths_are_no_slips(typed):
    assert SPELLER.meant(typed) == []


def test_it_offers_just_the_words_within_its_distance():
    rng = random.Random(1)
    letters = string.ascii_lowercase[:3]
    words = sorted({"".join(rng.choices(letters, k=rng.randint(3, 8))) for _ in range(200)})
    speller = Speller(words, [rng.randint(1, 50) for _ in words])
    for typed in words[::10]:
        most, found = 1 + (len(typed) >= 7), dict(speller.meant(typed))
        distances = {word: edit_distance(typed, word, transpositions=True) for word in words}
        assert set(found) <= {word for word in words if 0 < distances[word] <= most}
        assert set(found) >= {word for word in words if 0 < edit_distance(typed, word) <= most}
        assert sum(found.values()) <= 1
