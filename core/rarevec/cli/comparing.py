"""`rarevec compare`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from rich.cells import cell_len, set_cell_size
from typer import Argument, BadParameter, Option

import rarevec
from rarevec import ReadOptions
from rarevec.cli.options import BaseFile, Bin, Json, RecordsOut, ShowMethod, Where, reads_corpora
from rarevec.cli.outputs import check_file_out
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.comparison.result import CorpusComparison, WordDifference, check_comparison_name
from rarevec.comparison.settings import LEAST_MIN_COUNT, MIN_COUNT
from rarevec.errors import counted
from rarevec.text.words import fold

_WORDS_SHOWN = 20
_FREQUENCIES_SHOWN = 10
_NEIGHBOURS_SHOWN = 5


@reads_corpora
def compare(
    corpora: Annotated[
        list[Path],
        Argument(metavar="CORPUS [CORPUS]", help="Two files or folders, or one table with --by."),
    ],
    by: Annotated[
        str | None, Option(help="The column or JSON field that puts a table's rows in groups.")
    ] = None,
    bin: Bin = None,
    where: Where = None,
    groups: Annotated[
        list[str] | None,
        Option(help="A value of that column. Give two, or one to compare with the rest."),
    ] = None,
    word: Annotated[
        list[str] | None,
        Option(help="A word or phrase to compare and show, however rare. May be repeated."),
    ] = None,
    phrases: Annotated[bool, Option(help="Compare the corpus's key phrases too.")] = True,
    vectors: BaseFile = None,
    min_count: Annotated[
        int,
        Option(
            min=LEAST_MIN_COUNT,
            help="The fewest uses on one side to be listed, and on each for a score.",
        ),
    ] = MIN_COUNT,
    limit: Annotated[
        int | None,
        Option(min=1, help="List only so many words.  [default: 20 as text, and otherwise all]"),
    ] = None,
    cite: ShowMethod = False,
    as_json: Json = False,
    out: RecordsOut = None,
    *,
    options: ReadOptions,
) -> None:
    """List how words differ in meaning and frequency between two corpora, or groups of rows.

    Without --language, the language is recognised. Any language can be compared without --vectors.
    """
    if len(corpora) != (2 if by is None else 1):
        raise BadParameter("Give two corpora, or one table and --by COLUMN.")
    if (groups or bin) and by is None:
        hint = "'--groups'" if groups else "'--bin'"
        raise BadParameter("It needs one table and --by COLUMN.", param_hint=hint)
    if out:
        check_comparison_name(out)
        check_file_out(out, [vectors, *corpora])
    with monitoring() as monitor:
        whole = rarevec.compare(
            corpora[0],
            corpora[1] if by is None else None,
            by=by,
            bin=bin,
            where=where or (),
            groups=groups or (),
            words=word or (),
            phrases=phrases,
            vectors=vectors,
            min_count=min_count,
            options=options,
            monitor=monitor,
        )
        listed = replace(whole, words=whole.words[:limit])
        if out:
            listed.write(out, monitor)
        records = listed.records(monitor) if as_json else None
    show(json.dumps(records) if as_json else "\n".join(_lines(whole, limit, word or ())))
    tell(whole.summary)
    if cite:
        (tell if as_json else show)(f"\n{whole.method}")
    if out:
        tell(f"Wrote {counted(len(listed.words), 'word')} to {out}.")


def _lines(comparison: CorpusComparison, limit: int | None, asked: Sequence[str]) -> Iterator[str]:
    """The first words by meaning, with those asked for, and then the first by frequency."""
    wanted = {fold(" ".join(word.split())) for word in asked}
    scored = [word for word in comparison.words if not word.reason][: limit or _WORDS_SHOWN]
    scored += [word for word in comparison.words if word.term in wanted and word not in scored]
    yield "A: {}\nB: {}\n".format(*comparison.names)
    yield from _meanings(scored)
    by_frequency = sorted(comparison.words, key=lambda word: word.frequency_p_value)
    yield from _frequencies(by_frequency[: limit or _FREQUENCIES_SHOWN])


def _meanings(words: Sequence[WordDifference]) -> Iterator[str]:
    width = max(map(cell_len, ["Word", *(word.term for word in words)]))
    yield f"{'Word':{width}}  Score  Adjusted p   A÷B       Uses  Neighbours"
    for word in words:
        p_value = f"{word.p_adjusted:.2g}{'*' if word.is_significant else ' '}"
        figures = f"{'–':>7}{'– ':>12}" if word.reason else f"{word.score:7.2f}{p_value:>12}"
        lead = f"{set_cell_size(word.term, width)}{figures}{word.frequency_ratio:6.2f}"
        for letter, side in zip("AB", word.sides, strict=True):
            neighbours = ", ".join(side.neighbours[:_NEIGHBOURS_SHOWN])
            yield f"{lead}  {letter}{side.uses:8,}  {neighbours}"
            lead = " " * cell_len(lead)
        if word.reason:
            yield f"  {word.reason}"


def _frequencies(words: Sequence[WordDifference]) -> Iterator[str]:
    width = max(map(cell_len, ["By frequency", *(word.term for word in words)]))
    yield f"\n{'By frequency':{width}}  Uses in A  Uses in B  Adjusted p  log₂ A÷B (95% interval)"
    for word in words:
        p_value = f"{word.frequency_p_adjusted:.2g}{'*' if word.is_frequency_significant else ' '}"
        uses = "".join(f"{side.uses:11,}" for side in word.sides)
        ratio = "{:+5.1f} ({:+.1f} to {:+.1f})".format(*word.log_ratio)
        yield f"{set_cell_size(word.term, width)}{uses}{p_value:>12}  {ratio}"
