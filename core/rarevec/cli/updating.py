"""`rarevec update`, and writing the outputs that it shares with `rarevec infer`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rarevec import (
    CancelledError,
    Change,
    Inference,
    Monitor,
    OnlineOptions,
    RareVecError,
    ReadOptions,
    Status,
    VectorFormat,
)
from rarevec.cli.inference_options import Contact
from rarevec.cli.options import (
    OUT_HELP,
    Encoding,
    Format,
    Member,
    TextColumn,
    TitleColumn,
    TrustPickle,
)
from rarevec.cli.outputs import check_file_out, check_vectors_out
from rarevec.cli.terminal import monitoring, tell
from rarevec.errors import SettingError, counted
from rarevec.project.inputs import Input
from rarevec.project.report import check_report_name
from rarevec.project.state import ProjectState
from rarevec.vectors.files import files_written

OptionalOut = Annotated[Path | None, Option("--out", "-o", help=OUT_HELP)]
Merge = Annotated[bool, Option("--merge", help="Write the whole base too.")]
ReportOut = Annotated[
    Path | None,
    Option(help="Write each word's status, evidence, neighbours and change: .csv or .json."),
]
_WORDS_NAMED = 10


@dataclass(frozen=True)
class Outputs:
    vectors: Path | None
    format: VectorFormat | None
    merge: bool
    report: Path | None
    project: Path | None

    def check(self, inputs: Sequence[Path | None]) -> None:
        """Refuse, before any work, an output that would replace an input or another output."""
        if self.vectors:
            check_vectors_out(self.vectors, self.format, inputs)
        elif self.merge or self.format:
            raise SettingError("--merge and --format say how to write the vectors. Give -o too.")
        if self.report:
            check_report_name(self.report)
        paths = [path for path in (self.report, self.project) if path]
        for path in paths:
            check_file_out(path, inputs)
        paths += files_written(self.vectors, self.format) if self.vectors else []
        if len({path.resolve() for path in paths}) < len(paths):
            raise SettingError("The vectors, the report and the project each need their own name.")

    @contextmanager
    def saving(self, state: ProjectState) -> Iterator[None]:
        """Save the project after the block, even if the user interrupts it."""
        try:
            yield
        except CancelledError:
            if self.project and state.stamp != state.saved:
                state.save(self.project, Monitor())
                tell(f"Saved the words so far in {self.project}. “rarevec update” finishes it.")
            raise
        if self.project and state.stamp != state.saved:
            state.save(self.project, Monitor())
            tell(f"Saved {self.project}.")

    def write(
        self, state: ProjectState, words: list[str], changes: list[Change], monitor: Monitor
    ) -> list[str]:
        """Write the vectors and the report for `words`, and return what makes the run a failure."""
        for warning in _warnings([each.after for each in changes]):
            monitor.warn(warning)
        faults = []
        if failures := dict.fromkeys(failure for each in changes for failure in each.failures):
            hurt = counted(sum(bool(each.failures) for each in changes), "word")
            faults.append(f"Evidence is missing for {hurt}. {' '.join(failures)}")
            faults.append("The same command will ask only for what is missing.")
        if self.report:
            state.write_report(self.report, monitor, changes, words)
            tell(f"Wrote a report on {counted(len(words), 'word')} to {self.report}.")
        counts = Counter(each.status for each in state.inferences(words) if each.vector is not None)
        if self.vectors and counts:
            size = state.export(self.vectors, monitor, self.format, merge=self.merge, words=words)
            tally = ", ".join(f"{counts[each]:,} {each}" for each in Status if counts[each])
            tell(f"Wrote {counted(size, 'word')} to {self.vectors} ({tally}).")
        elif self.vectors:
            faults.append(f"No word has a vector, so {self.vectors} was not written.")
        return faults


def update(
    project: Annotated[Path, Argument(metavar="PROJECT", help="A saved .rarevec file.")],
    add: Annotated[
        list[Path] | None,
        Option(help="A corpus to search too, and whose missing words to list. May be repeated."),
    ] = None,
    limit: Annotated[
        int | None,
        Option(min=0, help="The most words to list from each --add.  [default: the project's]"),
    ] = None,
    out: OptionalOut = None,
    merge: Merge = False,
    format: Format = None,
    report: ReportOut = None,
    online: Annotated[
        bool, Option("--online", help="Let the project send words to its online sources.")
    ] = False,
    contact: Contact = "",
    trust_pickle: TrustPickle = False,
    language: Annotated[
        str | None, Option(help="The language of each --add.  [default: the project's]")
    ] = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    title_column: TitleColumn = None,
    member: Member = None,
) -> None:
    """Infer whatever a project has pending or out of date, with its edits, and save it."""
    if limit is not None and not add:
        raise SettingError("--limit chooses among the words of --add.")
    outputs = Outputs(out, format, merge, report, project)
    with monitoring() as monitor:
        asking = OnlineOptions(contact=contact, offline=not online)
        state = ProjectState.open(project, monitor, asking, trust_pickle=trust_pickle)
        outputs.check([*(add or ()), *state.setup.files])
        options = ReadOptions(
            language=language or state.recipe.settings.language,
            encoding=encoding,
            text_column=text_column,
            title_column=title_column,
            member=member,
        )
        with outputs.saving(state):
            for path in add or ():
                state.add_corpus(Input.corpus(path, options), monitor, limit)
            changes = state.update(monitor)
            tell(_describe(changes, state))
        faults = outputs.write(state, list(state.words), changes, monitor)
    if state.recipe.services and not online and any(each.failures for each in changes):
        faults.append(f"To send words to {' and '.join(state.recipe.services)}, add --online.")
    if faults:
        raise RareVecError(" ".join(faults))


def _describe(changes: list[Change], state: ProjectState) -> str:
    total, stale = counted(len(state.words), "word"), state.words.count_stale(state.recipe)
    kinds = Counter(each.kind for each in changes)
    tally = ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common())
    lines = [f"Of {total}, {len(changes):,} needed inferring" + (f": {tally}." if tally else ".")]
    moved = [each for each in changes if each.kind == "changed" and each.cosine is not None]
    if furthest := sorted(moved, key=lambda each: each.cosine or 0)[:_WORDS_NAMED]:
        named = ", ".join(f"{each.after.word} ({each.cosine:.2f})" for each in furthest)
        lines.append(f"Moved most, with the cosine to the earlier vector: {named}.")
    if stale:
        lines.append(f"Kept the out-of-date results of {counted(stale, 'word')}.")
    return "\n".join(lines)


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
