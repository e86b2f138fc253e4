"""`rarevec train`."""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

import rarevec
from rarevec import Architecture, Init, Objective, ReadOptions, Scaling, TrainingSettings, Weighting
from rarevec.cli.options import Corpora, Format, Out, reads_files
from rarevec.cli.outputs import check_vectors_out
from rarevec.cli.terminal import monitoring, tell


class Preset(StrEnum):
    EVERYDAY = "everyday"
    PAPER = "paper"


def _setting(name: str, meaning: str) -> Any:  # noqa: ANN401 (as typer's own `Option`)
    default = getattr(TrainingSettings(), name)
    return Option(help=f"{meaning}  [default: {'automatic' if default is None else default}]")


@reads_files
def train(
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
    given: dict[str, Any] = {
        "architecture": architecture,
        "init": init,
        "weighting": weighting,
        "scaling": scaling,
        "theta": theta,
        "objective": objective,
        "negatives": negatives,
        "dim": dim,
        "window": window,
        "epochs": epochs,
        "min_count": min_count,
        "sample": sample,
        "learning_rate": learning_rate,
        "seed": seed,
        "threads": threads,
    }
    settings = replace(
        TrainingSettings.paper() if preset == Preset.PAPER else TrainingSettings(),
        **{name: value for name, value in given.items() if value is not None},
    )
    check_vectors_out(out, format, corpus)
    with monitoring() as monitor:
        try:
            vectors = rarevec.train(
                corpus,
                settings,
                options=options,
                resume=not restart,
                checkpoint_seconds=checkpoint_seconds,
                monitor=monitor,
            )
        except rarevec.CancelledError:
            if settings.architecture == Architecture.SKIP_GRAM:  # gensim keeps no checkpoints.
                tell(f"Run the command again{' without --restart' if restart else ''} to resume.")
            raise
        rarevec.write_vectors(vectors, out, format=format, monitor=monitor)
    tell(f"Wrote {len(vectors):,} words × {vectors.dim} to {out}.")
