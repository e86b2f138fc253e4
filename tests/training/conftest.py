from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rarevec import Monitor, TrainingSettings, read_corpus
from rarevec.training.model import SkipGram
from rarevec.training.vocabulary import Vocabulary


@pytest.fixture
def lines():
    """Lines of 1 to 40 words whose frequencies follow Zipf's law, and a word with no neighbour."""
    random = np.random.default_rng(7)
    chances = 1 / np.arange(1, 81)
    draw = [
        random.choice(80, size, p=chances / chances.sum()) for size in random.integers(1, 41, 20)
    ]
    return [[f"w{number}" for number in line] for line in draw] + [["alone"]]


@pytest.fixture
def build_model(write):
    with ThreadPoolExecutor(2) as pool:

        def build(lines, **settings):
            settings = TrainingSettings(**settings)
            corpus = read_corpus(write("corpus.txt", "\n".join(map(" ".join, lines))))
            return SkipGram(Vocabulary.of(corpus, settings), settings, pool, Monitor())

        yield build


@pytest.fixture
def topics(write):
    """A corpus in which each line keeps to one of four topics. `a3` belongs to topic `a`.

    Words 0 to 19 of a topic are frequent, and words 20 to 59 occur twice.
    """
    random = np.random.default_rng(3)
    lines = []
    for topic in "abcd":
        rare = [*range(20, 60)] * 2
        for line in range(300):
            numbers = [*random.integers(0, 20, 11), *rare[line : line + 1]]
            lines.append(" ".join(f"{topic}{number}" for number in random.permutation(numbers)))
    return write("topics.txt", "\n".join(random.permutation(lines)))
