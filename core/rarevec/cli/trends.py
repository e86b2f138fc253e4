"""`rarevec trend`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from rich.cells import cell_len, set_cell_size
from typer import Argument, Option

import rarevec
from rarevec import Estimated, GroupUse, ReadOptions, WordTrend
from rarevec.cli.options import BaseFile, Bin, Json, RecordsOut, ShowMethod, Where, reads_corpora
from rarevec.cli.outputs import check_file_out
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.comparison.result import check_comparison_name, source_of
from rarevec.errors import counted

_NEIGHBOURS_SHOWN = 5


@reads_corpora
def trend(
    corpus: Annotated[
        Path,
        Argument(
            metavar="CORPUS", help="A table, or a folder whose files or subfolders are groups."
        ),
    ],
    words: Annotated[
        list[str],
        Argument(metavar="WORD...", help="Words or phrases. 'gun|firearm' counts the two as one."),
    ],
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column or JSON field that puts rows in groups."),
    ] = None,
    bin: Bin = None,
    where: Where = None,
    groups: Annotated[
        list[str] | None, Option(metavar="VALUE", help="Only this group. May be repeated.")
    ] = None,
    near: Annotated[
        list[str] | None, Option(metavar="WORD", help="Measure nearness to it. May be repeated.")
    ] = None,
    forms: Annotated[
        bool, Option("--forms", help="Count each word together with its other forms.")
    ] = False,
    senses: Annotated[bool, Option(help="Look for senses, which is slow the first time.")] = True,
    vectors: BaseFile = None,
    cite: ShowMethod = False,
    as_json: Json = False,
    out: RecordsOut = None,
    *,
    options: ReadOptions,
) -> None:
    """Follow words through periods or other groups: their frequency, neighbours and senses.

    Each figure has a 95% interval. A * marks a group at which the word's use changes.
    """
    if out:
        check_comparison_name(out)
        check_file_out(out, [vectors, corpus])
    with monitoring() as monitor:
        found = rarevec.trend(
            corpus,
            words,
            by=by,
            bin=bin,
            where=where or (),
            groups=groups or (),
            near=near or (),
            forms=forms,
            senses=senses,
            vectors=vectors,
            options=options,
            monitor=monitor,
        )
        if out:
            found.write(out, monitor)
    if as_json:
        show(json.dumps(found.records()))
        for word in found.words:
            if not word.uses:
                tell(word.verdict)
    else:
        show("\n\n".join("\n".join(_lines(word, found.column)) for word in found.words))
    if cite:
        (tell if as_json else show)(f"\n{found.method}")
    if out:
        tell(f"Wrote {counted(len(found.words), 'word')} to {out}.")


def _lines(word: WordTrend, column: str) -> Iterator[str]:
    if not word.uses:
        yield word.verdict
        return
    forms = ", ".join(f"{form} {uses:,}" for form, uses in word.forms.items())
    counted_as = f" ({forms})" * (list(word.forms) != [word.term])
    yield f"{word.term}: {counted(word.uses, 'use')}{counted_as}. {word.verdict}"
    for sense in word.senses:
        yield f"  Sense {sense.number}, {sense.share:.0%}: {', '.join(sense.neighbours)}"
    headings = [column or "Group", "Uses", "Per million (95%)", "Change"]
    headings += [f"Near {near}" for near in word.nearness]
    headings += [f"Sense {sense.number}, %" for sense in word.senses]
    yield from _aligned(
        [[*headings, "Neighbours"], *(_cells(word, group) for group in word.groups)]
    )
    for group in word.groups:
        for example in group.examples[:1]:
            yield f"  - {example.text}  [{source_of(example)}]"
    yield from (
        f"  {note}"
        for note in dict.fromkeys(g.reason for g in word.groups if g.nearness or g.neighbours)
        if note
    )


def _cells(word: WordTrend, group: GroupUse) -> list[str]:
    change = "" if group.change is None else f"{group.change:.2f}"
    shares = group.senses or [None] * len(word.senses)
    return [
        group.name,
        f"{group.uses:,}",
        _bounded(group.per_million, ",.0f" if group.per_million.high >= 20 else ".2f"),
        change + ("*" if group.is_changed else " "),
        *(_bounded(group.nearness.get(near), ".2f") for near in word.nearness),
        *(_bounded(share, ".0%").replace("%", "") for share in shares),
        ", ".join(group.neighbours[:_NEIGHBOURS_SHOWN]) or group.reason,
    ]


def _bounded(figure: Estimated | None, style: str) -> str:
    return (
        f"{figure.value:{style}} ({figure.low:{style}} to {figure.high:{style}})" if figure else ""
    )


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first and the last column to the left, and the figures to the right."""
    first, *widths, _ = (max(map(cell_len, cells)) for cells in zip(*rows, strict=True))
    for name, *figures, last in rows:
        cells = (
            " " * (width - cell_len(cell)) + cell
            for cell, width in zip(figures, widths, strict=True)
        )
        yield "  ".join(["", set_cell_size(name, first), *cells, last])
