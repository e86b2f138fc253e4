"""Short documents on invented topics, with a few real sentences among them."""

import json

from rarevec import Vectors, write_vectors
from tests.adaptation.world import TOPICS, World

REAL = {
    "Tides": "A tide gauge measures the sea. The tide gauge stands on a breakwater.",
    "Pumps": "The bilge pump controller (BPC) runs at night. A bilge pump controller can fail.",
    "Alarms": "When the BPC stops, an alarm sounds. Reset the BPC by hand.",
    "Health": "The WHO advises sailors, and the WHO says that the WHO cannot do more.",
    "Watches": "Who keeps watch? Ask who it is, and who isn't asleep.",
    '=1+1\t"Nets"': "Fishing nets dry on the quay, next to the lighthouse.",
}


class Library:
    """Document `n` of the first `TOPICS * 20` is of topic `n % TOPICS`. The real ones follow."""

    def __init__(self, folder):
        self.world = world = World(folder)
        self.topics = world.topics
        self.unused = "unusedo"
        """A word of topic 4 that only the base has."""
        words, rows = [*world.base.words, self.unused], world.base.matrix
        centre = sum(world.base[word] for word in world.topics[4])
        self.base = Vectors(words, [*rows, centre / len(world.topics[4])], [5000] * len(words))
        self.texts = [
            " ".join(world.lines[n : TOPICS * 60 : TOPICS * 20]) for n in range(TOPICS * 20)
        ]
        self.titles = [""] * len(self.texts) + list(REAL)
        self.texts += REAL.values()
        self.corpus, self.file = folder / "library.jsonl", folder / "library.bin"
        records = (
            {"title": t, "text": text} for t, text in zip(self.titles, self.texts, strict=True)
        )
        self.corpus.write_text("\n".join(map(json.dumps, records)))
        write_vectors(self.base, self.file)

    def topic_of(self, document):
        return document % TOPICS if document < TOPICS * 20 else None
