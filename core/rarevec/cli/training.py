"""`rarevec train`."""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

from typer import Context, Option

from rarevec import Architecture, Init, Objective, ReadOptions, Scaling, TrainingSettings, Weighting
from rarevec.cli.options import Corpora, Format, Out, reads_corpora
from rarevec.cli.outputs import check_vectors_out
from rarevec.cli.terminal import monitoring, tell
from rarevec.errors import CancelledError, FileError
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.trainer import train_keeping_checkpoint
from rarevec.vectors.files import write_vectors
from rarevec.vectors.table import Vectors


class Preset(StrEnum):
    EVERYDAY = "everyday"
    PAPER = "paper"


def _setting(name: str, meaning: str) -> Any:  # noqa: ANN401 (as typer's own `Option`)
    default = getattr(TrainingSettings(), name)
    return Option(help=f"{meaning}  [default: {'automatic' if default is None else default}]")


@reads_corpora
def train(
    context: Context,
    corpus: Corpora,
    out: Out,
    preset: Annotated[
        Preset,
        Option(help="Where the other settings start from. The paper's prepares the text too."),
    ] = Preset.EVERYDAY,
    architecture: Annotated[
        Architecture | None, _setting("architecture", "The model; gensim trains the last two.")
    ] = None,
    init: Annotated[Init | None, _setting("init", "The input of rare words.")] = None,
    weighting: Annotated[Weighting | None, _setting("weighting", "How contexts count.")] = None,
    scaling: Annotated[Scaling | None, _setting("scaling", "How input rows are scaled.")] = None,
    theta: Annotated[int | None, _setting("theta", "The most occurrences of a rare word.")] = None,
    objective: Annotated[
        Objective | None, _setting("objective", "How words are predicted.")
    ] = None,
    negatives: Annotated[int | None, _setting("negatives", "Noise words for each word.")] = None,
    dim: Annotated[int | None, _setting("dim", "Dimensions of a vector.")] = None,
    window: Annotated[int | None, _setting("window", "Context words on each side.")] = None,
    epochs: Annotated[int | None, _setting("epochs", "Passes over the corpus.")] = None,
    min_count: Annotated[int | None, _setting("min_count", "Leave out rarer words.")] = None,
    sample: Annotated[
        float | None, _setting("sample", "Threshold for skipping common words.")
    ] = None,
    learning_rate: Annotated[
        float | None, _setting("learning_rate", "The first step size.")
    ] = None,
    seed: Annotated[int | None, _setting("seed", "With one thread, fixes the result.")] = None,
    threads: Annotated[int | None, _setting("threads", "Cores to use.")] = None,
    restart: Annotated[
        bool, Option("--restart", help="Ignore the checkpoint of an unfinished run.")
    ] = False,
    checkpoint_seconds: Annotated[float, Option(min=0, help="Time between checkpoints.")] = 120,
    format: Format = None,
    *,
    options: ReadOptions,
) -> None:
    """Train word vectors on a corpus. Run it again to resume an interrupted run."""
    settings = TrainingSettings.paper() if preset == Preset.PAPER else TrainingSettings()
    given = {name: context.params.get(name) for name in vars(settings)}
    settings = replace(settings, **{name: v for name, v in given.items() if v is not None})
    check_vectors_out(out, format, corpus)
    again = f"Run the command again{' without --restart' if restart else ''}"
    with monitoring() as monitor:
        try:
            vectors, checkpoint = train_keeping_checkpoint(
                corpus, settings, options, not restart, checkpoint_seconds, monitor
            )
        except CancelledError:
            if settings.architecture == Architecture.SKIP_GRAM:  # gensim keeps no checkpoints.
                tell(f"{again} to resume.")
            raise
        try:
            write_vectors(vectors, out, format=format, monitor=monitor)
        except BaseException:
            tell(_keep_run(vectors, checkpoint, again))
            raise
        checkpoint.discard()
    tell(f"Wrote {len(vectors):,} words × {vectors.dim} to {out}.")


def _keep_run(vectors: Vectors, checkpoint: Checkpoint, again: str) -> str:
    """Keep what can be kept of a run whose output was not written, and say what that is."""
    try:
        checkpoint.save_finished(vectors)
    except FileError as error:
        failure = f"The trained vectors could not be kept in the cache: {error.details.text}"
        if checkpoint.exists():
            return f"{failure} The last checkpoint is kept. Make room. {again} to resume from it."
        return f"{failure} There is no checkpoint, so the next run starts from the beginning."
    return f"The trained vectors are kept. {again}, with room or another -o, to finish at once."
