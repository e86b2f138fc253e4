"""The encoder's table: the learned rows, and rows for the base's other words."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from rarevec.errors import Problem
from rarevec.monitor import Monitor, part
from rarevec.retrieval.encoder import TextEncoder
from rarevec.retrieval.learning import StemRows
from rarevec.retrieval.material import Material
from rarevec.retrieval.tokens import TokenSet
from rarevec.retrieval.weights import Generality
from rarevec.terms.reference import general_vectors
from rarevec.text.words import HAN_RUN, script_converter
from rarevec.vectors.arrays import top

MOST_BASE_WORDS = 300_000
"""Of a base that the corpus does not use. They take 460 MB."""

_MOST_INFLECTED = 20_000
"""Words of the corpus that get a form which it may lack."""
_ROWS_AT_ONCE = 20_000


def make_encoder(
    material: Material, learned: StemRows, licence: str, monitor: Monitor
) -> TextEncoder:
    with part(monitor) as whole:
        tokens, own = _all_tokens(material, learned, whole), material.tokens
        base_rows = material.base_rows(tokens, part(whole, 0.2))
        uses = np.where(base_rows < 0, 0.0, material.base.space(whole).counts[base_rows])
        general = general_vectors(material.corpus, material.base)
        generality = Generality.of(tokens, uses, general, part(whole, 0.3))
        weights = generality.weights(int(learned.sampled))
        stems, directions = material.directions(tokens, base_rows, uses, part(whole, 0.2))
        rows = np.zeros((len(weights), learned.rows.shape[1]), np.float32)
        for start in part(whole, 0.2).track(
            range(0, len(stems), _ROWS_AT_ONCE), "Making the table"
        ):
            block = slice(start, start + _ROWS_AT_ONCE)
            rows[stems[block]] = learned.rows_for(directions[block]) * weights[stems[block], None]
        del directions
        in_corpus = np.array([own.stems.get(stem, 0) for stem in tokens.stems])
        shared = np.flatnonzero(learned.places[in_corpus])
        rows[shared] = learned.rows[learned.places[in_corpus[shared]]]
        rows[shared] *= learned.weights[in_corpus[shared], None]
        return TextEncoder(tokens.tokenizer, tokens.to_stems @ rows, licence)


def _all_tokens(material: Material, learned: StemRows, monitor: Monitor) -> TokenSet:
    own, words = material.tokens, material.base.space(monitor).words
    if len(words) > MOST_BASE_WORDS:
        text = f"the encoder has the corpus's words, and the base's first {MOST_BASE_WORDS:,}."
        monitor.warn(Problem(f"{text} All {len(words):,} would not fit in memory."))
    known = list(words[:MOST_BASE_WORDS])
    if own.splitter.language.code == "zh":
        known += map(script_converter("s2t"), list(filter(HAN_RUN.match, known)))
    has_row = learned.places[own.own_stems].tolist()
    kept = [token for token, row in zip(own.tokens, has_row, strict=True) if row]
    return own.extended(kept, [*known, *_other_numbers(material)])


def _other_numbers(material: Material) -> Iterator[str]:
    """The plural or singular of the corpus's words, where the stemmer takes "s" for an ending."""
    tokens, stems = material.tokens, material.splitter.stems
    most_used = (tokens.tokens[at] for at in top(material.uses.astype(np.float32), _MOST_INFLECTED))
    words = [word for word in most_used if word.isalpha() and word.islower() and len(word) > 2]
    others = [word[:-1] if word.endswith("s") else f"{word}s" for word in words]
    return compress(others, map(str.__eq__, stems(words), stems(others)))
