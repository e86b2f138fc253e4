"""`rarevec senses`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import rarevec
from rarevec import Monitor, Project, ReadOptions, Sense
from rarevec.adaptation.senses import FEWEST_USES
from rarevec.cli.options import BaseFile, Json, open_with_base, reads_corpora
from rarevec.cli.outputs import Outputs
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.errors import counted
from rarevec.file_kinds import FileKind, identify
from rarevec.files.word_lists import distinct_words

_EXAMPLES_SHOWN = 3


@reads_corpora
def senses(
    corpus: Annotated[
        Path, Argument(metavar="CORPUS|PROJECT", help="A file or folder, or a project that adapts.")
    ],
    words: Annotated[list[str], Argument(metavar="WORD...", help="Words or phrases.")],
    vectors: BaseFile = None,
    name: Annotated[
        list[str] | None,
        Option(metavar="NUMBER=NAME", help="In a project: name a sense. May be repeated."),
    ] = None,
    merge: Annotated[
        str | None, Option(metavar="NUMBER,NUMBER", help="In a project: make these senses one.")
    ] = None,
    choose: Annotated[
        int | None,
        Option(metavar="NUMBER", help="In a project: give the plain word this sense's vector."),
    ] = None,
    reset: Annotated[
        bool, Option("--reset", help="In a project: drop the names, merges and choice.")
    ] = False,
    as_json: Json = False,
    *,
    options: ReadOptions,
) -> None:
    """List the meanings in which a corpus uses each word, commonest first.

    Each has its share, neighbours and examples. Without --language, the language is recognised.
    """
    if not (words := distinct_words(words)):
        raise BadParameter("Give a word whose senses are to be found.")
    names = dict(map(_numbered_name, name or ()))
    merged = [_number(number, "--merge") for number in merge.split(",")] if merge else []
    changes = bool(merge) + (choose is not None) + reset
    is_edited, is_project = changes or names, identify(corpus, options=options) == FileKind.PROJECT
    if is_edited and not (is_project and len(words) == 1):
        raise BadParameter("To name, merge or choose senses, give a project and one word.")
    if changes > 1 or (reset and names):
        raise BadParameter("--merge, --choose and --reset renumber the senses. Give one at a time.")
    with monitoring() as monitor:
        if is_project:
            project = open_with_base(corpus, vectors, options, monitor)
            if is_edited:
                with Outputs(None, None, False, None, corpus).saving(project, is_new=False):
                    _edit(project, words[0], names, merged, choose, monitor)
            found = {word: project.senses(word, monitor=monitor) for word in words}
        else:
            found = rarevec.find_senses(corpus, words, vectors, options=options, monitor=monitor)
    if as_json:
        show(json.dumps([_record(word, own) for word, own in found.items()]))
        for word, own in found.items():
            if sum(sense.uses for sense in own) < FEWEST_USES:
                tell(_heading(word, own))
    else:
        show("\n\n".join("\n".join(_lines(word, own)) for word, own in found.items()))


def _number(text: str, flag: str) -> int:
    if not text.strip().isdecimal():
        raise BadParameter(f"“{text}” is not the number of a sense.", param_hint=f"'{flag}'")
    return int(text)


def _numbered_name(text: str) -> tuple[int, str]:
    number, sign, name = text.partition("=")
    if number.isdecimal() and not sign:
        raise BadParameter("Give NUMBER=NAME, or NUMBER= to drop a name.", param_hint="'--name'")
    return _number(number, "--name"), name


def _edit(
    project: Project,
    word: str,
    names: Mapping[int, str],
    merged: Sequence[int],
    chosen: int | None,
    monitor: Monitor,
) -> None:
    """With nothing else to do, it resets the senses."""
    for number, name in names.items():
        project.name_sense(word, number, name, monitor=monitor)
    if merged:
        project.merge_senses(word, merged, monitor=monitor)
    elif chosen is not None:
        project.choose_sense(word, chosen, monitor=monitor)
    elif not names:
        project.reset_senses(word)
    changes = project.update(word, monitor=monitor)
    if failures := [failure for change in changes for failure in change.failures]:
        command = "rarevec update --online" if project.online_sources else "rarevec update"
        monitor.warn(f"{' '.join(failures)} The edit is kept, and “{command}” applies it.")


def _record(word: str, own: Sequence[Sense]) -> dict[str, object]:
    records = [
        vars(sense) | {"vector": None if sense.vector is None else sense.vector.tolist()}
        for sense in own
    ]
    uses, as_spelled = own[0].term_uses if own else 0, sum(sense.uses for sense in own)
    return {"term": word, "uses": uses, "uses_as_spelled": as_spelled, "senses": records}


def _heading(word: str, own: Sequence[Sense]) -> str:
    if not (uses := sum(sense.uses for sense in own)):
        return f"{word}: the corpus never uses it."
    amount = counted(uses, "use")
    if uses != own[0].term_uses:
        amount += f" of this spelling ({own[0].term_uses:,} with its variants)"
    if uses < FEWEST_USES:
        return f"{word}: {amount}. Telling senses apart takes {FEWEST_USES}."
    return f"{word}: {counted(len(own), 'sense')} in {amount}"


def _lines(word: str, own: Sequence[Sense]) -> Iterator[str]:
    yield _heading(word, own)
    for sense in own:
        title = " ".join(
            filter(None, [f"#{sense.number}", sense.name, "(chosen)" * sense.is_chosen])
        )
        yield f"  {title}: {sense.share:.0%}, {counted(sense.uses, 'use')}"
        for heading, listed in (
            ("Near", sense.neighbours),
            ("In English", sense.english_neighbours),
            ("Dictionary", sense.keywords),
        ):
            if listed:
                yield f"     {heading}: {', '.join(listed)}"
        step = max(len(sense.examples) // _EXAMPLES_SHOWN, 1)
        examples = list(zip(sense.examples, sense.example_sources, strict=True))
        for example, source in examples[::step][:_EXAMPLES_SHOWN]:
            yield f"     - {example}  [{source}]"
