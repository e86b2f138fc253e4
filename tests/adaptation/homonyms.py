"""A corpus of one-line documents in the `World`'s topics, with words of several known senses."""

import json
from collections import defaultdict

import numpy as np

from rarevec import Vectors


class Homonyms:
    """`topics` gives, for each planted word, the topic of each document that uses it.

    The base lacks "vimto", "salt lick", "lonor" and "seldo". It has `kept` in topic 4 and `moved`
    in topic 7.
    """

    def __init__(self, world, path, seed=1, **more):
        self.kept, self.moved = world.topics[4][3], world.topics[7][3]
        uses = {
            "vimto": {0: 70, 1: 40, 2: 20},
            "salt lick": {8: 40, 9: 25},
            "lonor": {3: 90},
            "seldo": {0: 6, 1: 6},
            self.kept: {4: 60, 5: 30},
            self.moved: {6: 60, 7: 30},
        } | more
        self.planted = list(uses)
        random = np.random.default_rng(seed)
        pools = [[word for word in topic if word not in uses] for topic in world.topics]
        planted = [(w, t) for w in uses for t, count in uses[w].items() for _ in range(count)]
        planted += [(word, topic) for topic, pool in enumerate(pools) for word in pool * 4]
        self.topics, self.lines = defaultdict(dict), []
        for number, at in enumerate(random.permutation(len(planted))):
            word, topic = planted[at]
            before, after = (", ".join(half) for half in random.choice(pools[topic], (2, 5)))
            self.lines.append(f"The {before} of the {word} is in the {after}.")
            self.topics[word][number] = topic
        self.corpus = write_documents(self.lines, path)
        # In a base of so few words, each would otherwise be as common as a grammar word.
        filler = np.zeros((1, world.base.dim)) + 1e-3
        counts = [5_000_000, *world.base.counts]
        self.base = Vectors(["the", *world.base.words], [*filler, *world.base.matrix], counts)

    def documents(self, word):
        """For each of its topics, commonest first."""
        topics = self.topics[word]
        groups = [[at for at in topics if topics[at] == topic] for topic in set(topics.values())]
        return sorted(groups, key=len, reverse=True)


def write_documents(lines, path):
    path.write_text("".join(json.dumps({"text": line}) + "\n" for line in lines))
    return path
