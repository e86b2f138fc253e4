"""`rarevec adapt`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

import rarevec
from rarevec import Meaning, Project, ReadOptions, SettingError, Status
from rarevec.cli.options import (
    BaseFile,
    Corpora,
    DocumentsOut,
    EncoderOut,
    Format,
    Jobs,
    OptionalOut,
    ReportOut,
    Scheduler,
    Senses,
    WithInflections,
    check_workers,
    open_with_base,
    reads_corpora,
)
from rarevec.cli.outputs import Outputs
from rarevec.cli.terminal import monitoring, tell
from rarevec.errors import counted
from rarevec.monitor import part
from rarevec.project.functions import SHARE_OF_READING
from rarevec.text.words import fold

_WORDS_NAMED = 12
_SHARE_OF_WRITING = 0.05
_SHARE_OF_ENCODING = 0.4


@reads_corpora
def adapt(
    corpus: Corpora,
    out: OptionalOut = None,
    vectors: BaseFile = None,
    words: Annotated[
        Path | None, Option(help="More words or phrases to give vectors to, one a line.")
    ] = None,
    min_count: Annotated[
        int | None,
        Option(
            min=1, help="The fewest uses of a new word.  [default: 1 to 4, by the corpus's size]"
        ),
    ] = None,
    base_meaning: Annotated[
        list[str] | None, Option(help="A word that must keep the base's meaning. May be repeated.")
    ] = None,
    corpus_meaning: Annotated[
        list[str] | None, Option(help="A word that must get the corpus's. May be repeated.")
    ] = None,
    senses: Senses = False,
    format: Format = None,
    project: Annotated[
        Path | None,
        Option(help="Keep the words and their evidence in this project, which may exist."),
    ] = None,
    encoder: EncoderOut = None,
    documents: DocumentsOut = None,
    report: ReportOut = None,
    with_inflections: WithInflections = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    *,
    options: ReadOptions,
) -> None:
    """Write the base with a corpus's new words, and with its meaning for words it uses otherwise.

    Every other word keeps its vector exactly. Without --language, the language is recognised.
    """
    if not (out or project or report or encoder or documents):
        raise BadParameter("Name a file to write.", param_hint="'--out' / '-o'")
    meanings = dict.fromkeys(base_meaning or (), Meaning.BASE)
    if both := set(map(fold, meanings)) & set(map(fold, corpus_meaning or ())):
        raise SettingError(f"“{min(both)}” cannot have both the base's meaning and the corpus's.")
    meanings |= dict.fromkeys(corpus_meaning or (), Meaning.CORPUS)
    outputs = Outputs(
        out,
        format,
        False,
        report,
        project,
        is_model=True,
        senses=senses,
        with_inflections=with_inflections,
        encoder=encoder,
        documents=documents,
    )
    outputs.check([vectors, words, *corpus])
    check_workers(jobs, scheduler)
    with monitoring() as monitor:
        listed = rarevec.read_words(words, options=options, monitor=monitor) if words else []
        is_new, whole = not (project and project.exists()), part(monitor)
        with part(whole, SHARE_OF_READING) as reading:
            if project and not is_new:
                adapted = open_with_base(project, vectors, options, monitor)
                outputs.check(adapted.files)
                adapted.adapt_to(
                    corpus, options=options, jobs=jobs, scheduler=scheduler, monitor=reading
                )
            else:
                adapted = Project.for_corpus(
                    corpus,
                    vectors,
                    options=options,
                    jobs=jobs,
                    scheduler=scheduler,
                    monitor=reading,
                )
        adapted.min_count = min_count or adapted.min_count
        adapted.add_words(listed)
        for word, meaning in meanings.items():
            adapted.choose_meaning(word, meaning, monitor=part(whole, 0))
        of_writing = _SHARE_OF_ENCODING if encoder or documents else _SHARE_OF_WRITING
        updating = part(whole, 1 - SHARE_OF_READING - of_writing)
        with outputs.saving(adapted, is_new=is_new), updating:
            changes = adapted.update(jobs=jobs, scheduler=scheduler, monitor=updating)
        faults = outputs.write(adapted, adapted.words, changes, part(whole, of_writing))
    for line in (*_shifted(adapted), *_divided(adapted)):
        tell(line)
    if faults:
        raise rarevec.RareVecError(" ".join(faults))


def _shifted(project: Project) -> Iterator[str]:
    if shifted := [result.word for result in project.results() if result.status == Status.SHIFTED]:
        named = _named(shifted)
        yield f"The corpus gave its own meaning to {counted(len(shifted), 'known word')}: {named}."
        yield "--report lists their old and new neighbours. --base-meaning WORD keeps the old one."


def _divided(project: Project) -> Iterator[str]:
    if divided := [result.word for result in project.results() if len(result.senses) > 1]:
        yield f"It uses {counted(len(divided), 'word')} in several senses: {_named(divided)}."
        yield "“rarevec senses” shows them, and --senses writes a vector for each."


def _named(words: list[str]) -> str:
    rest = len(words) - _WORDS_NAMED
    return ", ".join(words[:_WORDS_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
