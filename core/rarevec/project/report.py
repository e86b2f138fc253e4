"""Reports on a project's words, for a spreadsheet or a program."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from rarevec.errors import FileError
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import write_json
from rarevec.inference.neighbours import NeighbourFinder, english_finder, nearest_in_base
from rarevec.inference.paper import SET_ASIDE, ReadHit
from rarevec.inference.result import Inference, Status
from rarevec.inference.settings import NO_EDITS, Evidence
from rarevec.monitor import Monitor
from rarevec.project.contents import Setup
from rarevec.project.estimators import estimator_of
from rarevec.project.word_list import NOT_INFERRED, OUT_OF_DATE, WordEntry, WordList
from rarevec.search.source import Definition, Example, UnreadHit
from rarevec.vectors.arrays import cosine

Cell = str | float | None

_RELATED_SHOWN, _EXAMPLES_SHOWN = 10, 3
_SAME_VECTOR = 1e-5
_WORD_COLUMNS = (
    "word", "status", "confidence", "chance", "expected cosine", "summary",
    *(f"share of {evidence}" for evidence in Evidence),
    "leading words", "related words", "hits", "failures",
    "uses", "neighbours", "edited", "out of date", "base neighbours", "examples", "set aside",
    "kind", "score", "decision", "definition", "added words", "excluded words", "senses",
    "english neighbours", "example sources",
)  # fmt: skip
_LISTS = (
    "failures", "neighbours", "base_neighbours", "english_neighbours", "set_aside", "added_words",
    "excluded_words",
)  # fmt: skip
_CHANGE_COLUMNS = ("change", "earlier status", "cosine to earlier")
_HIT_COLUMNS = ("rank", "source", "location", "title", "snippet", "words counted", "dropped")


@dataclass(frozen=True, eq=False)
class Change:
    """What inferring a project's word did to it.

    Attributes:
        before: Its earlier result, or `None` if it had none.
        after: Its result now. That is still `before` if a source failed and the word had a vector.
        failures: Why a source could not answer, for each that could not.

    Example:
        >>> project = rarevec.Project(sources=["papers/"])
        >>> project.add_words(["zorvex"])
        >>> [(change.after.word, change.kind) for change in project.update()]
        [('zorvex', 'new')]
    """

    before: Inference | None
    after: Inference
    failures: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        """One of "new", "changed" and "unchanged"."""
        if self.before is None:
            return "new"
        old, new = self.before.vector, self.after.vector
        if old is None or new is None:
            is_same = old is new
        else:
            is_same = np.allclose(old, new, rtol=0, atol=_SAME_VECTOR * float(np.abs(old).max()))
        return "unchanged" if is_same and self.before.status == self.after.status else "changed"

    @property
    def cosine(self) -> float | None:
        """Between the earlier vector and the present one, if there are both."""
        old, new = self.before.vector if self.before else None, self.after.vector
        return None if old is None or new is None else cosine(old, new)


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".json"):
        raise FileError(path, "a report's name must end in .csv or .json.")


def write_report(
    listed: Collection[str],
    words: WordList,
    setup: Setup,
    changes: Sequence[Change] | None,
    path: Path,
    monitor: Monitor,
) -> None:
    """Write JSON if the name ends in `.json`, and otherwise CSV, with a record for each word.

    Shifted words come first, and the others keep their order.
    """

    def is_shifted(word: str) -> bool:
        return bool((found := words[word].inference) and found.status == Status.SHIFTED)

    listed = sorted(listed, key=is_shifted, reverse=True)
    recipe, base = setup.recipe, setup.recipe.base.load(monitor)
    usage = estimator_of(recipe).usage(monitor)
    by_word = {change.after.word: change for change in changes or ()}
    usage.count_phrases(listed, monitor)
    results = [found for word in listed if (found := words[word].inference)]
    others = words.inferences if recipe.adapted else ()
    language = recipe.settings.language
    finder = NeighbourFinder(
        base, others, setup.neighbours, usage.count_as_spelled, monitor, language
    )
    neighbours = finder.nearest_words(results, monitor)
    changed = (result for result in results if result.status in (Status.REFINED, Status.SHIFTED))
    earlier = nearest_in_base(changed, base, setup.neighbours, language, monitor)
    english = english_finder(base, with_inflections=setup.neighbours.with_inflections)
    in_english = english.nearest_words(results, monitor) if english else {}

    def records() -> Iterator[dict[str, Any]]:
        for word in monitor.track(listed, f"Writing {path.name}", "words"):
            entry, term = words[word], usage.term(word)
            hits = _hits(entry, monitor)
            record = _record(entry, hits) | {
                "uses": usage.count(word),
                "neighbours": neighbours.get(word, []),
                "edited": entry.edits != NO_EDITS,
                "out_of_date": words.label(word, recipe) == OUT_OF_DATE,
                "base_neighbours": earlier.get(word, []),
                **_quoted(hits),
                "kind": usage.kind(word),
                "score": _rounded(term.score if term else None),
                "decision": entry.decision,
                "definition": entry.edits.definition,
                "added_words": entry.edits.added_words,
                "excluded_words": sorted(entry.edits.excluded_words),
                "senses": _senses(entry),
                "english_neighbours": in_english.get(word, []),
            }
            yield record if changes is None else record | _change(by_word.get(entry.word), entry)

    if path.suffix.lower() == ".json":
        write_json(list(records()), path)
    else:
        columns = _WORD_COLUMNS if changes is None else _WORD_COLUMNS + _CHANGE_COLUMNS
        rows = ([row[name] for name in columns] for row in map(_cells, records()))
        write_csv(path, columns, rows)


def write_hits(entries: Collection[WordEntry], path: Path, monitor: Monitor) -> None:
    """Write a CSV file with a row for each hit. A word with no hit has a row too."""
    tracked = monitor.track(entries, f"Writing {path.name}", "words")
    rows = (
        [*row, entry.edits.definition] for entry in tracked for row in _hit_rows(entry, monitor)
    )
    write_csv(path, ("word", "status", *_HIT_COLUMNS, "definition"), rows)


def _hits(entry: WordEntry, monitor: Monitor) -> Sequence[ReadHit]:
    return entry.inference.evidence.hits(monitor) if entry.inference else ()


def _record(entry: WordEntry, hits: Sequence[ReadHit]) -> dict[str, Any]:
    found = entry.inference
    shares, related = (found.shares, found.related[:_RELATED_SHOWN]) if found else ((), ())
    return {
        "word": entry.word,
        "status": found.status if found else NOT_INFERRED,
        "confidence": found and found.confidence,
        "chance": found and found.chance,
        "expected_cosine": _rounded(found.expected_cosine if found else None),
        "summary": found.summary if found else "",
        "evidence": [asdict(share) | {"share": _rounded(share.share)} for share in shares],
        "related": list(map(asdict, related)),
        "hits": len(hits),
        "failures": found.failures if found else (),
    }


def _senses(entry: WordEntry) -> list[dict[str, Any]]:
    senses = entry.inference.senses if entry.inference else ()
    return [
        {
            "name": own.edit.name,
            "uses": own.uses,
            "share": _rounded(own.share),
            "keywords": own.keywords,
        }
        for own in (sense.usage for sense in senses)
        if own
    ]


def _quoted(hits: Sequence[ReadHit]) -> dict[str, list[str]]:
    kept = (read.hit for read in hits if not read.dropped)
    texts = (hit for hit in kept if not isinstance(hit, Definition | UnreadHit))
    shown = list(islice(texts, _EXAMPLES_SHOWN))
    return {
        "examples": [hit.snippet.partition("\n")[0] for hit in shown],
        "example_sources": [
            hit.citation if isinstance(hit, Example) else hit.location or hit.source
            for hit in shown
        ],
        "set_aside": [read.hit.snippet for read in hits if read.dropped == SET_ASIDE],
    }


def _change(change: Change | None, entry: WordEntry) -> dict[str, Any]:
    if change is None and entry.inference:
        change = Change(entry.inference, entry.inference)
    return {
        "change": change and change.kind,
        "earlier_status": change and change.before and change.before.status,
        "cosine_to_earlier": _rounded(change.cosine if change else None),
    }


def _cells(record: dict[str, Any]) -> dict[str, Cell]:
    shares = {share["evidence"]: share["share"] for share in record["evidence"]}
    leading = dict.fromkeys(word for share in record["evidence"] for word in share["words"])
    related = ("{word} ({titles} ÷ {senses})".format(**word) for word in record["related"])
    return {
        **{name.replace("_", " "): value for name, value in record.items()},
        **{f"share of {evidence}": shares.get(evidence) for evidence in Evidence},
        **{name.replace("_", " "): "; ".join(record[name]) for name in _LISTS},
        "examples": "\n".join(record["examples"]),
        "example sources": "\n".join(record["example_sources"]),
        "leading words": "; ".join(leading),
        "related words": "; ".join(related),
        "senses": "; ".join("{share:.0%} {name}".format(**own).strip() for own in record["senses"]),
    }


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(float(number), 3)


def _hit_rows(entry: WordEntry, monitor: Monitor) -> Iterator[list[Cell]]:
    found = entry.inference
    own: list[Cell] = [entry.word, found.status if found else NOT_INFERRED]
    if not (hits := _hits(entry, monitor)):
        yield own + [None] * len(_HIT_COLUMNS)
    for rank, read in enumerate(hits, 1):
        hit, counted = read.hit, "; ".join(read.words)
        yield [*own, rank, hit.source, hit.location, hit.title, hit.snippet, counted, read.dropped]
