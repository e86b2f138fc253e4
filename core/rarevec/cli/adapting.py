"""`rarevec adapt`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

import rarevec
from rarevec import Meaning, Monitor, Problem, ReadOptions, SettingError, Status
from rarevec.cli.options import (
    BaseFile,
    Corpora,
    Format,
    OptionalOut,
    ReportOut,
    reads_files,
)
from rarevec.cli.outputs import Outputs
from rarevec.cli.terminal import monitoring, tell
from rarevec.corpus.files import CorpusFiles
from rarevec.errors import counted
from rarevec.file_kinds import corpus_files
from rarevec.project.adapting import continue_adapting, start_adapting
from rarevec.project.opening import open_project
from rarevec.project.state import ProjectState
from rarevec.text.language import get_language
from rarevec.text.words import fold

_WORDS_NAMED = 12


@reads_files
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
    format: Format = None,
    project: Annotated[
        Path | None,
        Option(help="Keep the words and their evidence in this project, which may exist."),
    ] = None,
    report: ReportOut = None,
    *,
    options: ReadOptions,
) -> None:
    """Write the base with a corpus's new words, and with its meaning for words it uses otherwise.

    Every other word keeps its vector exactly. Without --language, the language is recognised.
    """
    if not (out or project or report):
        raise BadParameter("Name a file to write.", param_hint="'--out' / '-o'")
    meanings = dict.fromkeys(base_meaning or (), Meaning.BASE)
    if both := set(map(fold, meanings)) & set(map(fold, corpus_meaning or ())):
        raise SettingError(f"“{min(both)}” cannot have both the base's meaning and the corpus's.")
    meanings |= dict.fromkeys(corpus_meaning or (), Meaning.CORPUS)
    outputs = Outputs(out, format, bool(out), report, project)
    outputs.check([vectors, words, *corpus])
    with monitoring() as monitor:
        files = corpus_files(corpus, options, monitor)
        listed = rarevec.read_words(words, options=options, monitor=monitor) if words else []
        if project and project.exists():
            offline = rarevec.OnlineOptions(offline=True)
            state = open_project(project, monitor, offline, trust_pickle=options.trust_pickle)
            outputs.check(list(state.setup.files))
            files = files if options.language else _in_language_of(state, files, monitor)
            continue_adapting(state, files, vectors, monitor)
        else:
            state = start_adapting(files, vectors, monitor)
        if min_count:
            state.set_setup(replace(state.setup, min_count=min_count))
        state.set_recipe(replace(state.recipe, quotes=bool(project or report)))
        state.words.add(state.words.register(listed))
        for word, meaning in meanings.items():
            state.choose_meaning(word, meaning, monitor)
        with outputs.saving(state):
            changes = state.update(monitor)
        faults = outputs.write(state, list(state.words), changes, monitor)
    for line in _shifted(state):
        tell(line)
    if faults:
        raise rarevec.RareVecError(" ".join(faults))


def _in_language_of(state: ProjectState, files: CorpusFiles, monitor: Monitor) -> CorpusFiles:
    own = state.recipe.settings.language
    found, kept = get_language(files.options.language), get_language(own)
    if found.code != kept.code:
        text = f"the text looks {found.name}, but is read in the project's language, {kept.name}."
        monitor.warn(Problem(text, settings=("language",)))
    return files.in_language(own)


def _shifted(state: ProjectState) -> Iterator[str]:
    if shifted := [each.word for each in state.inferences() if each.status == Status.SHIFTED]:
        rest = len(shifted) - _WORDS_NAMED
        named = ", ".join(shifted[:_WORDS_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
        yield f"The corpus gave its own meaning to {counted(len(shifted), 'known word')}: {named}."
        yield "--report lists their old and new neighbours. --base-meaning WORD keeps the old one."
