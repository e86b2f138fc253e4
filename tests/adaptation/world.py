"""A base and a corpus of invented topics, in which the right meaning of every word is known."""

from itertools import product

import numpy as np

from rarevec import Vectors, write_vectors

TOPICS, SIZE = 12, 25


class World:
    """In the corpus, "zorvex" is of topic 0 and "quillo" of topic 1. `shifted` is of topic 2,
    although the base has it in topic 3."""

    def __init__(self, folder):
        random = np.random.default_rng(0)
        names = ["".join(each) for each in product("bdfgk", "aeiou", "lmnr", "aeiou", "pt")]
        words = random.permutation(names)[: TOPICS * SIZE].tolist()
        self.topics = [words[topic::TOPICS] for topic in range(TOPICS)]
        centres = random.normal(size=(TOPICS, 48))
        matrix = centres[np.arange(len(words)) % TOPICS] + 0.6 * random.normal(
            size=(len(words), 48)
        )
        self.base = Vectors(words, matrix, [5000] * len(words))
        self.shifted = self.topics[3][12]
        used = [[word for word in topic if word != self.shifted] for topic in self.topics]
        used[0].append("zorvex")
        used[2] += [self.shifted] * 4
        lines = [random.choice(topic, 10).tolist() for _ in range(200) for topic in used]
        lines += [[*random.choice(used[1], 4), "Quillo", *random.choice(used[1], 4)] for _ in "123"]
        # Without commas, 30,000 runs of words would be ranked as phrases in each adaptation.
        halves = [(", ".join(line[:5]), ", ".join(line[5:])) for line in lines]
        self.lines = [f"The {first} of the {second} is." for first, second in halves]
        self.folder, self.corpus, self.file = folder, folder / "corpus.txt", folder / "base.bin"
        self.corpus.write_text("\n".join(self.lines))
        write_vectors(self.base, self.file)

    def topic_of(self, vector):
        nearest = self.base.most_similar(vector, 1)[0][0]
        return next(at for at, topic in enumerate(self.topics) if nearest in topic)
