"""`rarevec search`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import rarevec
from rarevec import FoundPassage, MatchKind, ReadOptions, SearchResult
from rarevec.cli.options import BaseFile, Json, open_with_base, reads_corpora
from rarevec.cli.terminal import monitoring, show
from rarevec.corpus.document import cite
from rarevec.file_kinds import FileKind, identify
from rarevec.files.queries import read_queries
from rarevec.project.retrieval import check_query
from rarevec.retrieval.results import USUAL_HITS


@reads_corpora
def search(
    corpus: Annotated[
        Path, Argument(metavar="CORPUS|PROJECT", help="A file or folder, or a project.")
    ],
    typed: Annotated[
        list[str] | None,
        Argument(metavar="[QUERY...]", help="Questions or words. Put each query in quotes."),
    ] = None,
    queries: Annotated[Path | None, Option(help="A file with one query on each line.")] = None,
    query_language: Annotated[
        str | None,
        Option(metavar="CODE", help="The queries' language. By default each one's words tell it."),
    ] = None,
    like: Annotated[
        int | None, Option(metavar="PASSAGE", help="Find more like the passage of this number.")
    ] = None,
    limit: Annotated[int, Option(min=1, help="The most hits for each query.")] = USUAL_HITS,
    vectors: BaseFile = None,
    as_json: Json = False,
    *,
    options: ReadOptions,
) -> None:
    """Find the passages that answer each query, by its words and by their meaning.

    A misspelt, abbreviated or unseen word finds the corpus's own term, and so does a word of
    another language. Nothing is sent anywhere.
    """
    if not (typed or queries or like is not None):
        raise BadParameter("Give a query, --queries FILE or --like PASSAGE.")
    with monitoring() as monitor:
        asked = [*(typed or ()), *(read_queries(queries, monitor=monitor) if queries else ())]
        for query in asked:
            check_query(query, query_language)
        if identify(corpus, options=options) == FileKind.PROJECT:
            project = open_with_base(corpus, vectors, options, monitor)
        else:
            project = rarevec.adapt(corpus, vectors, options=options, jobs=None, monitor=monitor)
        results = [
            project.search(query, query_language=query_language, limit=limit, monitor=monitor)
            for query in monitor.track(asked, "Searching", "queries")
        ]
        if like is not None:
            results.append(project.more_like(like, limit=limit, monitor=monitor))
    if as_json:
        show(json.dumps(list(map(_record, results))))
    else:
        headings = [*asked, f"Like passage {like}"]
        blocks = (_lines(*pair) for pair in zip(headings, results, strict=False))
        show("\n\n".join(map("\n".join, blocks)))


def _record(result: SearchResult) -> dict[str, object]:
    hits = [
        asdict(hit) | {"matches": [match._asdict() for match in hit.matches]} for hit in result.hits
    ]
    return {
        "query": result.query,
        "language": result.language,
        "replaced": result.replaced,
        "hits": hits,
    }


def _lines(heading: str, result: SearchResult) -> Iterator[str]:
    yield " ".join(heading.split())
    if result.note:
        yield f"  {result.note}"
    for rank, hit in enumerate(result.hits, 1):
        numbers = f"document {hit.document}, passage {hit.number}, score {hit.score:.2f}"
        yield f"{rank:3}. {' '.join(hit.source.split())} ({cite(hit.location, numbers)})"
        yield f"     {_excerpt(hit)}"
        for kind in (kind for kind in MatchKind if hit.words(kind)):
            yield f"     By {kind}: {', '.join(hit.words(kind))}"


def _excerpt(hit: FoundPassage) -> str:
    start, stop = hit.excerpt()
    text = " ".join(hit.passage[start:stop].split())
    return "…" * (start > 0) + text + "…" * (stop < len(hit.passage))
