"""Reports on a project's words, for a spreadsheet or a program."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.errors import FileError
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import replacing_file
from rarevec.inference.paper import SET_ASIDE
from rarevec.inference.result import Inference, Status, overlay
from rarevec.inference.settings import Evidence
from rarevec.monitor import Monitor
from rarevec.project.recipe import NO_EDITS, Recipe
from rarevec.project.word_list import NOT_INFERRED, OUT_OF_DATE, WordEntry, WordList
from rarevec.search.glossary import has_keywords
from rarevec.vectors.arrays import Floats, cosine, lengths, top, unit
from rarevec.vectors.table import Vectors

Cell = str | float | None

_RELATED_SHOWN, _NEIGHBOURS_SHOWN, _EXAMPLES_SHOWN = 10, 10, 3
_COSINES_AT_ONCE = 1 << 23
_SAME_VECTOR = 1e-5
_WORD_COLUMNS = (
    "word", "status", "confidence", "expected cosine", "summary",
    *(f"share of {evidence}" for evidence in Evidence),
    "leading words", "related words", "hits", "failures",
    "uses", "neighbours", "edited", "out of date", "base neighbours", "examples", "set aside",
)  # fmt: skip
_LISTS = ("failures", "neighbours", "base_neighbours", "set_aside")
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


def count_uses(word: str, corpora: Sequence[Corpus]) -> int | None:
    """`None` for a phrase, whose uses are not counted, and with no corpus."""
    return sum(corpus.count(word) for corpus in corpora) if corpora and " " not in word else None


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".json"):
        raise FileError(path, "a report's name must end in .csv or .json.")


def write_report(
    listed: Collection[str],
    words: WordList,
    recipe: Recipe,
    corpora: Sequence[Corpus],
    changes: Sequence[Change] | None,
    path: Path,
    monitor: Monitor,
) -> None:
    """Write JSON if the name ends in `.json`, and otherwise CSV, with a record for each word."""
    base = recipe.base.load(monitor)
    table = overlay(base, words.inferences).merged() if recipe.adapted else base
    by_word = {each.after.word: each for each in changes or ()}
    entries = map(words.__getitem__, monitor.track(listed, f"Writing {path.name}", "words"))

    def records() -> Iterator[dict[str, Any]]:
        for entry, neighbours, earlier in _with_neighbours(entries, base, table):
            record = _record(entry) | {
                "uses": count_uses(entry.word, corpora),
                "neighbours": neighbours,
                "edited": entry.edits != NO_EDITS,
                "out_of_date": words.label(entry.word, recipe) == OUT_OF_DATE,
                "base_neighbours": earlier,
                **_quoted(entry.inference),
            }
            yield record if changes is None else record | _change(by_word.get(entry.word), entry)

    if path.suffix.lower() == ".json":
        with replacing_file(path) as file:
            text = json.dumps(list(records()), indent=1, ensure_ascii=False)
            file.write(text.encode(errors="backslashreplace"))  # Valid JSON for a lone surrogate.
    else:
        columns = _WORD_COLUMNS if changes is None else _WORD_COLUMNS + _CHANGE_COLUMNS
        rows = ([row[name] for name in columns] for row in map(_cells, records()))
        write_csv(path, columns, rows)


def write_hits(inferences: Collection[Inference], path: Path, monitor: Monitor) -> None:
    """Write a CSV file with a row for each hit. A word with no hit has a row too."""
    tracked = monitor.track(inferences, f"Writing {path.name}", "words")
    rows = (row for inference in tracked for row in _hit_rows(inference))
    write_csv(path, ("word", "status", *_HIT_COLUMNS), rows)


def _record(entry: WordEntry) -> dict[str, Any]:
    found = entry.inference
    shares, related = (found.shares, found.related[:_RELATED_SHOWN]) if found else ((), ())
    return {
        "word": entry.word,
        "status": found.status if found else NOT_INFERRED,
        "confidence": found and found.confidence,
        "expected_cosine": _rounded(found.expected_cosine if found else None),
        "summary": found.summary if found else "",
        "evidence": [asdict(each) | {"share": _rounded(each.share)} for each in shares],
        "related": list(map(asdict, related)),
        "hits": len(found.hits) if found else 0,
        "failures": found.failures if found else (),
    }


def _quoted(inference: Inference | None) -> dict[str, list[str]]:
    hits = inference.hits if inference else ()
    texts = (each.hit.snippet for each in hits if not (each.dropped or has_keywords(each.hit)))
    return {
        "examples": [text.partition("\n")[0] for text in islice(texts, _EXAMPLES_SHOWN)],
        "set_aside": [each.hit.snippet for each in hits if each.dropped == SET_ASIDE],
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
    shares = {each["evidence"]: each["share"] for each in record["evidence"]}
    leading = dict.fromkeys(word for each in record["evidence"] for word in each["words"])
    related = ("{word} ({titles} ÷ {senses})".format(**each) for each in record["related"])
    return {
        **{name.replace("_", " "): value for name, value in record.items()},
        **{f"share of {evidence}": shares.get(evidence) for evidence in Evidence},
        **{name.replace("_", " "): "; ".join(record[name]) for name in _LISTS},
        "examples": "\n".join(record["examples"]),
        "leading words": "; ".join(leading),
        "related words": "; ".join(related),
    }


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(float(number), 3)


def _with_neighbours(
    entries: Iterable[WordEntry], base: Vectors, table: Vectors
) -> Iterator[tuple[WordEntry, list[str], list[str]]]:
    """Each word's nearest in `table` and, if it has changed, those that it had in the base."""
    remaining, sizes, base_sizes = iter(entries), lengths(table.matrix), lengths(base.matrix)
    while some := list(islice(remaining, max(1, _COSINES_AT_ONCE // len(table)))):
        results = [each.inference for each in some if each.inference]
        vectors = {each.word: each.vector for each in results if each.vector is not None}
        changed = (each.word for each in results if each.status in (Status.REFINED, Status.SHIFTED))
        now = _nearest(vectors, table, sizes)
        before = _nearest({word: base[word] for word in changed if word in base}, base, base_sizes)
        yield from ((each, now.get(each.word, []), before.get(each.word, [])) for each in some)


def _nearest(vectors: dict[str, Floats], table: Vectors, sizes: Floats) -> dict[str, list[str]]:
    """One product serves many words, which is far quicker."""
    queries = unit(np.reshape(list(vectors.values()), (-1, table.dim)).astype(np.float32))
    nearest = {}
    for word, cosines in zip(vectors, queries @ table.matrix.T / sizes, strict=True):
        rows, own = top(cosines, _NEIGHBOURS_SHOWN + 1), table.find(word)
        nearest[word] = [table.words[row] for row in rows if row != own][:_NEIGHBOURS_SHOWN]
    return nearest


def _hit_rows(inference: Inference) -> Iterator[list[Cell]]:
    own: list[Cell] = [inference.word, inference.status]
    if not inference.hits:
        yield own + [None] * len(_HIT_COLUMNS)
    for rank, read in enumerate(inference.hits, 1):
        hit, counted = read.hit, "; ".join(read.words)
        yield [*own, rank, hit.source, hit.location, hit.title, hit.snippet, counted, read.dropped]
