"""`rarevec index`, `convert` and `info`."""

import json
from collections.abc import Iterator, Sized
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rarevec
from rarevec import LeftOut, Monitor, ReadOptions
from rarevec.cli.options import (
    OUT_HELP,
    Corpora,
    Format,
    Json,
    WithInflections,
    reads_corpora,
    reads_files,
)
from rarevec.cli.outputs import check_vectors_out
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.errors import counted
from rarevec.evaluation.pairs import find_pair_sets
from rarevec.file_kinds import FileKind, identify
from rarevec.files.paths import is_folder
from rarevec.files.queries import read_queries
from rarevec.files.writing import check_folder_output
from rarevec.inference.neighbours import base_finder
from rarevec.lexicons.choosing import open_lexicon
from rarevec.project.storage import read_project
from rarevec.search.local_index import LocalIndex
from rarevec.search.zim import ZimFile

_TITLES_SHOWN = 5

_NEIGHBOURS_SHOWN = 10
_LEFT_OUT = "left_out"


@reads_corpora
def index(
    corpus: Corpora,
    out: Annotated[Path, Option("--out", "-o", help="The folder to make.")],
    *,
    options: ReadOptions,
) -> None:
    """Build a search index of a corpus, to use as a --source."""
    check_folder_output(out, corpus)
    with monitoring() as monitor:
        built = rarevec.build_index(corpus, out, options=options, monitor=monitor)
    tell(f"Indexed {counted(built.documents, 'document')} in {out}.")


@reads_files
def convert(
    vectors: Annotated[Path, Argument(metavar="IN", help="Vectors in any format.")],
    out: Annotated[Path, Argument(metavar="OUT", help=OUT_HELP)],
    format: Format = None,
    *,
    options: ReadOptions,
) -> None:
    """Write vectors in another format."""
    check_vectors_out(out, format, [vectors])
    with monitoring() as monitor:
        table = rarevec.read_vectors(vectors, options=options, monitor=monitor)
        rarevec.write_vectors(table, out, format=format, monitor=monitor)
    tell(f"Wrote {counted(len(table), 'word')} × {table.dim} to {out}.")


@reads_corpora
def info(
    path: Annotated[Path, Argument(metavar="PATH")],
    kind: Annotated[
        FileKind | None, Option("--as", help="How to read it. By default its content decides.")
    ] = None,
    word: Annotated[
        list[str] | None,
        Option(help="Also give this spelling's count, neighbours, senses or hits."),
    ] = None,
    with_inflections: WithInflections = False,
    as_json: Json = False,
    *,
    options: ReadOptions,
) -> None:
    """Say what a file holds, as RareVec reads it."""
    with monitoring() as monitor:
        kind = kind or identify(path, options=options)
        facts = _facts(path, kind, word or [], with_inflections, options, monitor)
    if as_json:
        show(json.dumps(facts))
        return
    for name, fact in facts.items():
        if name == _LEFT_OUT and isinstance(fact, list):
            for extra in fact:
                show("\n".join(_left_out_lines(LeftOut(**extra))))
        elif isinstance(fact, dict):
            for key, value in fact.items():
                show(f"{key}: {_plain(value)}")
        else:
            show(f"{name}: {_plain(fact)}")


def _left_out_lines(extra: LeftOut) -> Iterator[str]:
    pieces = counted(extra.pieces, "piece")
    if extra.is_kept:
        yield f"kept: {extra.kind}, {pieces}"
    else:
        yield f"left out: {extra.kind}, {pieces} (--keep {extra.kind})"
    yield from (f"    {example}" for example in extra.examples)


def _facts(
    path: Path,
    kind: FileKind,
    words: list[str],
    with_inflections: bool,
    options: ReadOptions,
    monitor: Monitor,
) -> dict[str, object]:
    match kind:
        case FileKind.VECTORS:
            vectors = rarevec.read_vectors(path, options=options, monitor=monitor)
            known = {word: vectors[word] for word in words if word in vectors}
            near: dict[str, list[str] | None] = dict.fromkeys(words)
            if known:
                finder = base_finder(vectors, options.language, with_inflections=with_inflections)
                for word, nearest in finder.nearest(known, _NEIGHBOURS_SHOWN, monitor).items():
                    near[word] = [other for other, _ in nearest]
            return {"words": len(vectors), "dim": vectors.dim} | (
                {"neighbours": near} if near else {}
            )
        case FileKind.CORPUS:
            corpus = rarevec.read_corpus(path, options=options, monitor=monitor)
            return {
                "documents": corpus.documents,
                "tokens": corpus.tokens,
                "types": len(corpus.words),
                "counts": {word: corpus.count(word) for word in words},
                _LEFT_OUT: [extra._asdict() for extra in corpus.left_out],
            }
        case FileKind.PAIRS if is_folder(path):
            found = find_pair_sets(path, options=options)
            sets = (rarevec.read_pairs(file, options=options, monitor=monitor) for file in found)
            return {"sets": {pair_set.name: len(pair_set.pairs) for pair_set in sets}}
        case FileKind.PAIRS:
            pairs = rarevec.read_pairs(path, options=options, monitor=monitor).pairs
            return {"pairs": len(pairs), "first": list(pairs[0])}
        case FileKind.WORDS:
            listed = rarevec.read_words(path, options=options, monitor=monitor)
            return {"words": len(listed), "first": listed[0]}
        case FileKind.GLOSSARY:
            entries = rarevec.read_glossary(path, options=options, monitor=monitor)
            return {"entries": len(entries), "first": entries[0].headword}
        case FileKind.QUERIES:
            return {"queries": len(read_queries(path, options, monitor))}
        case FileKind.INDEX:
            return {"documents": LocalIndex(path).documents}
        case FileKind.LEXICON:
            lexicon = open_lexicon(path, options=options, monitor=monitor)
            listed_words = {"words": len(lexicon)} if isinstance(lexicon, Sized) else {}
            return listed_words | {"senses": {word: lexicon.senses(word) for word in words}}
        case FileKind.ZIM:
            zim = ZimFile(path)
            hits = {word: zim.search(word, _TITLES_SHOWN, monitor) for word in words}
            titles = {word: [hit.title for hit in hits[word]] or None for word in words}
            return {"source": zim.name, "titles": titles}
        case FileKind.PROJECT:
            saved = read_project(path, monitor)
            return {"words": len(saved.words), "files": [place.name for place in saved.places]}


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, int):
        return f"{value:,}"
    return "not found" if value is None else str(value)
