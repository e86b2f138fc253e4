import pickle
import random
import subprocess
import sys

import pytest

from rarevec.text.word_index import WordIndex, repeated_rows


class Colliding(str):
    def __hash__(self):
        return -7


@pytest.mark.parametrize("size", [0, 1, 2, 3, 64, 25_000])
def test_it_agrees_with_a_dict(size):
    numbers = random.Random(size).sample(range(2 * size), size)
    rows = {f"wörd{number}": row for row, number in enumerate(numbers)}
    index, asked = WordIndex(tuple(rows)), [f"wörd{number}" for number in range(2 * size + 1)]
    assert list(index.items()) == list(rows.items())
    assert list(map(index.get, asked)) == list(map(rows.get, asked))


def test_words_with_one_hash_are_told_apart():
    words = tuple(map(Colliding, "abcdefghi"))
    assert list(map(WordIndex(words[:-1]).row, words)) == [*range(8), None]
    assert repeated_rows(list(map(Colliding, "abacb"))) == [2, 4]


def test_it_works_in_another_process():
    script = "import pickle, sys; print(dict(pickle.load(sys.stdin.buffer)))"
    sent = pickle.dumps(WordIndex(tuple("abcdefghi")))
    shown = subprocess.check_output([sys.executable, "-c", script], input=sent)
    assert shown.decode().strip() == str({word: row for row, word in enumerate("abcdefghi")})
