"""`rarevec compare`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from rich.cells import cell_len, set_cell_size
from typer import Argument, BadParameter, Option

import rarevec
from rarevec import ReadOptions
from rarevec.cli.options import BaseFile, Json, RecordsOut, reads_corpora
from rarevec.cli.outputs import check_file_out
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.comparison.comparing import LEAST_MIN_COUNT
from rarevec.comparison.result import MIN_COUNT, CorpusComparison, check_comparison_name
from rarevec.errors import counted

_WORDS_SHOWN, _NEIGHBOURS_SHOWN = 20, 5


@reads_corpora
def compare(
    corpora: Annotated[
        list[Path],
        Argument(metavar="CORPUS [CORPUS]", help="Two files or folders, or one table with --by."),
    ],
    by: Annotated[
        str | None, Option(help="The column or JSON field that puts a table's rows in groups.")
    ] = None,
    groups: Annotated[
        list[str] | None,
        Option(help="A value of that column. Give two, or one to compare with the rest."),
    ] = None,
    vectors: BaseFile = None,
    min_count: Annotated[
        int, Option(min=LEAST_MIN_COUNT, help="The fewest uses of a word on each side.")
    ] = MIN_COUNT,
    limit: Annotated[
        int | None,
        Option(min=1, help="List only so many words.  [default: 20 as text, and otherwise all]"),
    ] = None,
    as_json: Json = False,
    out: RecordsOut = None,
    *,
    options: ReadOptions,
) -> None:
    """List the words whose meaning differs most between two corpora, or two groups of rows.

    Without --language, the language is recognised. Any language can be compared without --vectors.
    """
    if len(corpora) != (2 if by is None else 1):
        raise BadParameter("Give two corpora, or one table and --by COLUMN.")
    if groups and by is None:
        raise BadParameter("It needs one table and --by COLUMN.", param_hint="'--groups'")
    if out:
        check_comparison_name(out)
        check_file_out(out, [vectors, *corpora])
    with monitoring() as monitor:
        whole = rarevec.compare(
            corpora[0],
            corpora[1] if by is None else None,
            by=by,
            groups=groups or (),
            vectors=vectors,
            min_count=min_count,
            options=options,
            monitor=monitor,
        )
        listed = replace(whole, words=whole.words[:limit])
        if out:
            listed.write(out, monitor)
        records = listed.records(monitor) if as_json else None
    shown = replace(whole, words=whole.words[: limit or _WORDS_SHOWN])
    show(json.dumps(records) if as_json else "\n".join(_lines(shown)))
    tell(whole.summary)
    if out:
        tell(f"Wrote {counted(len(listed.words), 'word')} to {out}.")


def _lines(comparison: CorpusComparison) -> Iterator[str]:
    width = max(map(cell_len, ["Word", *(word.term for word in comparison.words)]))
    yield "A: {}\nB: {}\n".format(*comparison.names)
    yield f"{'Word':{width}}  Score  Adjusted p   A÷B       Uses  Neighbours"
    for word in comparison.words:
        p_value = f"{word.p_adjusted:.2g}{'*' if word.is_significant else ' '}"
        figures = f"{word.score:7.2f}{p_value:>12}{word.frequency_ratio:6.2f}"
        lead = set_cell_size(word.term, width) + figures
        for letter, side in zip("AB", word.sides, strict=True):
            neighbours = ", ".join(side.neighbours[:_NEIGHBOURS_SHOWN])
            yield f"{lead}  {letter}{side.uses:8,}  {neighbours}"
            lead = " " * cell_len(lead)
