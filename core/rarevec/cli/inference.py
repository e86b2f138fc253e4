"""`rarevec infer`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rarevec
from rarevec import (
    Edits,
    Evidence,
    Inference,
    InferenceSettings,
    Inferrer,
    Method,
    Monitor,
    RareVecError,
    ReadOptions,
    Status,
)
from rarevec.cli.explanation import explain, ranked_hits
from rarevec.cli.inference_options import Base, InferenceFlags, infers, is_english, open_base
from rarevec.cli.options import Format, Out, reads_files
from rarevec.cli.outputs import check_vectors_out
from rarevec.cli.terminal import monitoring, tell
from rarevec.errors import counted
from rarevec.files.word_lists import distinct_words
from rarevec.lexicons.wordnet import find_wordnet

_WORDS_NAMED = 10


class _Excludable(StrEnum):
    TITLES = Evidence.TITLES
    CONTEXTS = Evidence.CONTEXTS
    DEFINITIONS = Evidence.DEFINITIONS
    SPELLING = Evidence.SPELLING


@reads_files
@infers
def infer(
    out: Out,
    word: Annotated[list[str] | None, Argument(metavar="[WORD...]")] = None,
    words: Annotated[Path | None, Option(help="A file with one word or phrase a line.")] = None,
    missing_from: Annotated[
        list[Path] | None,
        Option(help="Infer the words of this corpus that the base lacks. May be repeated."),
    ] = None,
    min_count: Annotated[
        int, Option(min=1, help="With --missing-from: leave out words that are used less often.")
    ] = 1,
    limit: Annotated[
        int | None, Option(min=1, help="With --missing-from: only so many, most used first.")
    ] = None,
    vectors: Base = None,
    method: Annotated[Method, Option(help="How to make the vectors.")] = InferenceSettings.method,
    merge: Annotated[bool, Option("--merge", help="Write the whole base too.")] = False,
    explained: Annotated[bool, Option("--explain", help="Print each word's evidence.")] = False,
    exclude_hit: Annotated[
        list[int] | None, Option(min=1, help="Ignore the hit of this number in --explain.")
    ] = None,
    exclude_word: Annotated[
        list[str] | None, Option(help="Ignore this word wherever it is in the evidence.")
    ] = None,
    exclude_evidence: Annotated[
        list[_Excludable] | None, Option(help="Do without this kind of evidence.")
    ] = None,
    add_word: Annotated[list[str] | None, Option(help="A related word that the base has.")] = None,
    define: Annotated[str, Option(help="What the word means, in your own words.")] = "",
    format: Format = None,
    *,
    flags: InferenceFlags,
    options: ReadOptions,
) -> None:
    """Give vectors to words that the base lacks, and write the listed words.

    With no --source, English words are looked up in WordNet if it is installed.
    """
    edits = Edits(
        excluded_words=frozenset(exclude_word or ()),
        excluded_evidence=frozenset(map(Evidence, exclude_evidence or ())),
        added_words=tuple(add_word or ()),
        definition=define.strip(),
    )
    corpora, is_edited = missing_from or [], bool(exclude_hit) or edits != Edits()
    if not corpora and (limit or min_count > 1):
        raise RareVecError("--min-count and --limit choose among the words of --missing-from.")
    check_vectors_out(out, format, [vectors, words, *corpora, *flags.inputs])

    with monitoring() as monitor:
        in_file = rarevec.read_words(words, options=options, monitor=monitor) if words else []
        listed = distinct_words([*(word or ()), *in_file])
        if not (listed or corpora):
            raise RareVecError(
                "There are no words to infer. Name some, or give --words or --missing-from."
            )
        if garbled := [each for each in listed if each != each.encode(errors="replace").decode()]:
            raise RareVecError(f"{garbled[0]!a} is not valid text. List it in a file for --words.")
        if is_edited and (corpora or len(listed) > 1):
            raise RareVecError(
                "The --exclude options, --add-word and --define correct a single word. "
                "Name only that word."
            )
        base = open_base(vectors, options, monitor)
        if corpora:
            corpus = rarevec.read_corpus(corpora, options=options, monitor=monitor)
            missing = rarevec.missing_words(corpus, base, min_count=min_count, monitor=monitor)
            listed += [each.word for each in missing if flags.refine or not each.in_base][:limit]
            if not listed:
                often = f" that is used {min_count:,} times or more" if min_count > 1 else ""
                raise RareVecError(
                    f"The base has every word of {corpus.name}{often}, so {out} was not written."
                )
        flags = replace(flags, sources=flags.sources or _default_sources(method, options))
        inferrer = flags.inferrer(base, method, options, monitor, also=corpora)
        if is_edited:
            results = [_infer_edited(inferrer, listed[0], edits, exclude_hit or [], monitor)]
        else:
            results = inferrer.infer_all(listed, monitor=monitor)
        for warning in _warnings(results):
            monitor.warn(warning)
        extended = rarevec.overlay(base, results)
        if len(extended.added):
            table = extended.merged() if merge else extended.added
            rarevec.write_vectors(table, out, format=format, monitor=monitor)

    if explained:
        for result in results:
            print(*explain(result, base, method, in_full=len(results) == 1), "", sep="\n")
    faults = []
    if failures := dict.fromkeys(failure for result in results for failure in result.failures):
        hurt = counted(sum(bool(result.failures) for result in results), "word")
        faults.append(f"Evidence is missing for {hurt}. {' '.join(failures)}")
        faults.append("The same command will ask only for what is missing.")
    if len(extended.added):
        tell(f"Wrote {counted(len(table), 'word')} to {out} ({_tally(results)}).")
    else:
        faults.append(f"No word has a vector, so {out} was not written.")
    if faults:
        raise RareVecError(" ".join(faults))


def _default_sources(method: Method, options: ReadOptions) -> list[str]:
    if method == Method.SPELLING or not is_english(options) or not find_wordnet():
        return []
    tell("Searching WordNet, since no --source was named.")
    return ["wordnet"]


def _infer_edited(
    inferrer: Inferrer, word: str, edits: Edits, excluded_ranks: list[int], monitor: Monitor
) -> Inference:
    if word in inferrer.base and not inferrer.settings.refine:
        raise RareVecError(f"The base has “{word}”. Add --refine to change its vector.")
    inference = inferrer.infer(word, edits=edits, monitor=monitor)
    if not excluded_ranks:
        return inference
    hits = ranked_hits(inference)
    if absent := [rank for rank in excluded_ranks if rank not in hits]:
        raise RareVecError(
            f"There is no hit {absent[0]}: “{word}” has {counted(len(hits), 'hit')}. "
            "--explain numbers them."
        )
    excluded = frozenset(hits[rank].hit for rank in excluded_ranks)
    return inferrer.infer(word, edits=replace(edits, excluded_hits=excluded), monitor=monitor)


def _warnings(results: list[Inference]) -> Iterator[str]:
    for result in results:
        if result.status == Status.NO_EVIDENCE:
            yield f"no vector for “{result.word}”. {result.summary}"
    for status, verdict in (
        (Status.GUESSED, "guessed from spelling alone"),
        (Status.FAILED, "no vector, because a search failed"),
    ):
        if named := [f"“{result.word}”" for result in results if result.status == status]:
            rest = len(named) - _WORDS_NAMED
            more = f" and {rest:,} more" if rest > 0 else ""
            yield f"{verdict}: {', '.join(named[:_WORDS_NAMED])}{more}."


def _tally(results: list[Inference]) -> str:
    counts = Counter(result.status for result in results if result.vector is not None)
    return ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
