"""What following words through many groups finds, and writing that as CSV or JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from rarevec.comparison.result import Estimated, rounded, source_of, write_table
from rarevec.corpus.written import Quotation
from rarevec.files.reading import AnyPath
from rarevec.monitor import Monitor

CHANGE_LEVEL = 0.05
"""The chance of finding any change in a word whose use is the same in all the groups."""
_WORDS_OF_A_NAME = 3


class TrendSense(NamedTuple):
    """One of the meanings in which the whole corpus uses a word.

    Attributes:
        number: From 1, which is the commonest in the corpus.
        uses: How many it has in all the groups.
        share: Of the word's uses there.
        neighbours: The words whose contexts are most like its own.

    Example:
        >>> rarevec.TrendSense(2, 30, 0.25, ("rain", "sky", "storm", "fog")).name
        'rain, sky, storm'
    """

    number: int
    uses: int
    share: float
    neighbours: tuple[str, ...]

    @property
    def name(self) -> str:
        """Its first few neighbours."""
        return ", ".join(self.neighbours[:_WORDS_OF_A_NAME]) or f"sense {self.number}"


@dataclass(frozen=True, kw_only=True, eq=False)
class GroupUse:
    """How one group uses a word.

    Attributes:
        name: That of the group.
        documents: How many it has.
        tokens: Its running words.
        uses: Of the word, with those in repeated text.
        per_million: The same, for each million running words.
        neighbours: The words whose contexts are most like the word's in this group.
        examples: Typical uses, each with the other cells of its row.
        nearness: The cosine to each of the chosen words.
        senses: The share of each of the word's senses, in their order.
        change: The score of meaning against an earlier group, as in `WordDifference`.
        change_from: That group: the last before this one that has enough uses.
        change_p: The adjusted p-value, if the word's use is found to change at this group.
        reason: Why something is missing here, or what the intervals rest on.

    Example:
        >>> [word] = rarevec.trend(["1990s.txt", "2020s.txt"], "otter").words
        >>> word.groups[0].reason
        'This group never uses it.'
    """

    name: str
    documents: int
    tokens: int
    uses: int
    per_million: Estimated
    neighbours: tuple[str, ...] = ()
    examples: tuple[Quotation, ...] = field(default=(), repr=False)
    nearness: Mapping[str, Estimated] = field(default_factory=dict)
    senses: tuple[Estimated, ...] = ()
    change: float | None = None
    change_from: str = ""
    change_p: float | None = None
    reason: str = ""

    @property
    def is_changed(self) -> bool:
        """Whether the word's use changes between the groups before and those from this one on."""
        return self.change_p is not None


@dataclass(frozen=True, kw_only=True, eq=False)
class WordTrend:
    """A word or a phrase through the groups.

    Attributes:
        term: As it was given.
        forms: The uses of each form that was counted.
        uses: In all the groups.
        per_million: The same, for each million running words.
        verdict: A sentence on where its use changed, or that the corpus lacks it.
        groups: How each group uses it, in order.
        nearness: The cosine to each of the chosen words, in all the groups together.
        senses: Its senses, if it has several.
        senses_note: Why it has none, or which form they are of.

    Example:
        >>> rarevec.trend(["1990s.txt", "2020s.txt"], "otter").words[0].verdict
        'The corpus never uses “otter”.'
    """

    term: str
    forms: Mapping[str, int]
    uses: int
    per_million: float
    verdict: str
    groups: tuple[GroupUse, ...] = field(repr=False)
    nearness: Mapping[str, float] = field(default_factory=dict)
    senses: tuple[TrendSense, ...] = ()
    senses_note: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class WordTrends:
    """What `trend` finds.

    Attributes:
        column: The one that makes the groups. It is empty if each corpus is a group.
        names: Those of the groups, in order.
        positions: Where each lies on an axis, if they are numbers or dates.
        near: The words to which nearness was measured.
        words: In the order given.
        method: A paragraph on how this result was made, and its references.

    Example:
        >>> rarevec.trend(["1990s.txt", "2020s.txt"], "otter").write("otter.csv")
    """

    column: str
    names: tuple[str, ...]
    positions: tuple[float, ...]
    near: tuple[str, ...]
    words: tuple[WordTrend, ...]
    method: str = field(repr=False)

    def records(self) -> list[dict[str, Any]]:
        """The words as plain data for JSON."""
        return list(map(_record, self.words))

    def write(self, path: AnyPath, monitor: Monitor | None = None) -> None:
        """Write to `path`, which ends in `.json`, or in `.csv` for a row for each word and group.

        A `monitor` can cancel.
        """
        rows = [self._cells(word, group) for word in self.words for group in word.groups]
        (monitor or Monitor()).check()
        write_table(Path(path), self.records(), rows)

    def _cells(self, word: WordTrend, group: GroupUse) -> dict[str, object]:
        cells: dict[str, object] = {"term": word.term, "group": group.name}
        if self.positions:
            start = round(self.positions[self.names.index(group.name)], 4)
            cells["group start"] = start if start % 1 else int(start)
        cells |= {"documents": group.documents, "running words": group.tokens, "uses": group.uses}
        cells |= _bounded("per million", group.per_million, " ")
        cells |= {
            "neighbours": "; ".join(group.neighbours),
            "change": rounded(group.change),
            "change from": group.change_from,
            "changed": group.is_changed,
            "change p": rounded(group.change_p),
        }
        for near in self.near:
            cells |= _bounded(f"nearness to {near}", group.nearness.get(near), " ")
        for at in range(max(len(other.senses) for other in self.words)):
            cells[f"sense {at + 1}"] = word.senses[at].name if at < len(word.senses) else ""
            share = group.senses[at] if at < len(group.senses) else None
            cells |= _bounded(f"sense {at + 1} share", share, " ")
        cells |= {"forms": "; ".join(word.forms), "note": group.reason, "verdict": word.verdict}
        for number, example in enumerate(group.examples, 1):
            cells[f"example {number}"] = example.text
            cells[f"example {number} source"] = source_of(example)
        return cells


def _record(word: WordTrend) -> dict[str, Any]:
    return {
        "term": word.term,
        "forms": dict(word.forms),
        "uses": word.uses,
        "per_million": rounded(word.per_million, 6),
        "verdict": word.verdict,
        "nearness": {near: rounded(value) for near, value in word.nearness.items()},
        "senses": [
            sense._asdict()
            | {"name": sense.name, "share": rounded(sense.share), "neighbours": [*sense.neighbours]}
            for sense in word.senses
        ],
        "senses_note": word.senses_note,
        "groups": list(map(_group_record, word.groups)),
    }


def _group_record(group: GroupUse) -> dict[str, Any]:
    return {
        "name": group.name,
        "documents": group.documents,
        "tokens": group.tokens,
        "uses": group.uses,
        **_bounded("per_million", group.per_million, "_", 6),
        "neighbours": list(group.neighbours),
        "nearness": {near: _plain(value) for near, value in group.nearness.items()},
        "senses": list(map(_plain, group.senses)),
        "change": rounded(group.change),
        "change_from": group.change_from or None,
        "changed": group.is_changed,
        "change_p": rounded(group.change_p),
        "reason": group.reason,
        "examples": [
            {"text": example.text, "source": example.citation, "columns": dict(example.columns)}
            for example in group.examples
        ],
    }


def _plain(estimated: Estimated) -> dict[str, float | None]:
    return {name: rounded(number) for name, number in estimated._asdict().items()}


def _bounded(
    name: str, estimated: Estimated | None, joint: str, digits: int = 4
) -> dict[str, object]:
    names = name, f"{name}{joint}low", f"{name}{joint}high"
    return {
        own: rounded(estimated[at], digits) if estimated else None for at, own in enumerate(names)
    }
