"""Clues from the words that a phrase or a compound is made of."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import regex

from rarevec.inference.fused.clues import Clue, ClueKind, ClueProvider, ClueQuery, WordBatch
from rarevec.inference.result import Share, scaled_share
from rarevec.inference.settings import Evidence
from rarevec.model.space import Bag, Space
from rarevec.text.words import HAN_RUN, parts, simplified
from rarevec.vectors.arrays import unit

PHRASE = ClueKind("phrase", Evidence.SPELLING, kept=0.6)
COMPOUND = ClueKind("compound", Evidence.SPELLING, kept=0.6)

_CAMEL_HUMP = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)|(?<=\d)(?=\p{L}{3})")
_DIGIT_SEPARATOR = regex.compile(r"(?<=\d)[.,](?=\d)")
_SHORTEST_PART = 3
_MOST_PARTS = 12
_JOINT_COST = 2.0
"""The negative log probability of the letters between two parts."""


@lru_cache(maxsize=1024)
def split_phrase(word: str) -> tuple[str, ...]:
    """The parts of "sea otter", "sea-otter", "SeaOtter" or "2.75"."""
    if word.isascii() and word.isalpha() and word.islower():
        return (word,)
    spaced = _CAMEL_HUMP.sub(" ", _DIGIT_SEPARATOR.sub(" ", simplified(word)))
    return tuple(parts(spaced)[:_MOST_PARTS])


def unknown_parts(word: str, space: Space) -> list[str]:
    """The parts of a phrase that the base lacks, and that must therefore be inferred first."""
    pieces = split_phrase(word)
    return [p for p in dict.fromkeys(pieces) if len(pieces) > 1 and space.visible(p) is None]


def _find(batch: WordBatch) -> Iterator[list[Clue]]:
    space, queries = batch.space, batch.queries
    are_phrases = [len(split_phrase(query.word)) > 1 for query in queries]
    splits = [
        (0.0, []) if is_phrase else _likeliest_split(query, space, batch.joints)
        for query, is_phrase in zip(queries, are_phrases, strict=True)
    ]
    weights = [{row: len(space.words[row]) * rows.count(row) for row in rows} for _, rows in splits]
    for query, is_phrase, (cost, rows), bag in zip(
        queries, are_phrases, splits, space.mix(weights, space.importance), strict=True
    ):
        if bag:
            shortest = min(len(space.words[row]) for row in rows)
            yield COMPOUND.clue(bag, cost / len(query.spelling), min(len(rows), 4), shortest / 3)
        else:
            yield _phrase(query, space) if is_phrase else []


def _phrase(query: ClueQuery, space: Space) -> list[Clue]:
    """A part that the base has counts as spelling, and an inferred one as its own evidence."""
    rows = {piece: space.visible(piece, query.hidden) for piece in split_phrase(query.word)}
    may_spell = Evidence.SPELLING in query.evidence
    known = {piece: row for piece, row in rows.items() if row is not None and may_spell}
    # A common word matters more as a part of a phrase than it does in a context.
    weights = np.sqrt(space.importance[list(known.values())])
    inferred = [(part, part.expected_cosine or 0.0) for part in query.parts.values()]
    directions = [*space.directions([*known.values()]) * weights[:, None]] if known else []
    directions += [part.vector * trust for part, trust in inferred]
    if not (directions and (mean := sum(directions[1:], directions[0]) / len(directions)).any()):
        return []
    shares = [Share(Evidence.SPELLING, float(weights.sum()), tuple(known))] if known else []
    shares += [scaled_share(s, trust) for part, trust in inferred for s in part.shares]
    total = sum(each.share for each in shares)
    bag = Bag(unit(mean), math.sqrt(mean @ mean), len(directions), ())
    scaled = (scaled_share(each, 1 / total) for each in shares)
    return PHRASE.clue(bag, len(directions) / len(rows), shares=scaled)


def _likeliest_split(
    query: ClueQuery, space: Space, joints: Sequence[str]
) -> tuple[float, list[int]]:
    """The negative log probability of a series of known words, and their rows, if there is one."""
    word, total = query.spelling, math.log(space.total_count)
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    shortest = 1 if HAN_RUN.fullmatch(word) else _SHORTEST_PART
    for stop in range(shortest, len(word) + 1):
        ways = [
            (cost + total - math.log(space.counts[row]), [*rows, row])
            for start, (cost, rows) in best.items()
            if shortest <= stop - start < len(word)
            and (row := space.visible(word[start:stop], query.hidden)) is not None
        ]
        if ways:
            best[stop] = cost, rows = min([*ways, best.get(stop, (math.inf, []))])
            for joint in joints:
                if word.startswith(joint, stop) and (after := stop + len(joint)) < len(word):
                    best[after] = min(best.get(after, (math.inf, [])), (cost + _JOINT_COST, rows))
    return best.get(len(word), (0.0, []))


PROVIDER = ClueProvider("parts", (PHRASE, COMPOUND), _find)
