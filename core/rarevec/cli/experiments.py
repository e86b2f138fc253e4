"""`rarevec experiment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rarevec import InferenceSettings, ReadOptions, Scaling, SettingError
from rarevec.cli.inference_options import BaseFile, InferenceFlags, infers
from rarevec.cli.options import Json, reads_files
from rarevec.cli.outputs import check_tables_out
from rarevec.cli.results import PAIRS_HELP, TableOut, pair_files, read_sets, show
from rarevec.cli.terminal import monitoring
from rarevec.evaluation.tables import records
from rarevec.experiments.design import Design, Experiment
from rarevec.experiments.running import open_executor, run_experiment

_NAME_HELP = (
    "initialization (Sergienya and Schütze); related-words, hits, dimensions or methods (Li et al.)"
)
_VALUE_HELP = "A θ, n, m or number of dimensions to try; may be repeated.  [default: the paper's]"


@reads_files
@infers
def experiment(
    name: Annotated[Experiment, Argument(metavar="NAME", help=_NAME_HELP)],
    pairs: Annotated[list[Path], Argument(metavar="PAIRS...", help=PAIRS_HELP)],
    corpus: Annotated[list[Path] | None, Option(help="Text to train on; may be repeated.")] = None,
    tokens: Annotated[int | None, Option(help="Train on only the first so many tokens.")] = None,
    vectors: BaseFile = None,
    values: Annotated[list[int] | None, Option("--value", help=_VALUE_HELP)] = None,
    dim: Annotated[int | None, Option(help="Dimensions.  [default: the paper's]")] = None,
    training_epochs: Annotated[int | None, Option(help="Passes over the corpus.")] = None,
    learning_rate: Annotated[
        float | None, Option(help="One first step size for all models.  [default: each one's own]")
    ] = None,
    runs: Annotated[int | None, Option(help="Runs of each input.  [default: 5]")] = None,
    scaling: Annotated[
        Scaling | None, Option(help="How input rows are scaled.  [default: paper]")
    ] = None,
    jobs: Annotated[
        int | None, Option(help="Cells to run at once.  [default: one a core, up to 4]")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the cells on this Dask cluster.")
    ] = None,
    as_json: Json = False,
    out: TableOut = None,
    *,
    flags: InferenceFlags,
    options: ReadOptions,
) -> None:
    """Run an experiment of either paper. Run it again to resume where it stopped."""
    if scheduler and jobs is not None:
        raise SettingError("--jobs is for this computer. On a cluster, its workers decide.")
    files, corpus = pair_files(pairs, options), corpus or []
    check_tables_out(out, [*files, *corpus, *flags.inputs, vectors])
    with monitoring() as monitor:
        usual = InferenceSettings(language=options.language)
        settings = flags.settings(usual.method, options, monitor)
        design = Design(
            experiment=name,
            pair_sets=read_sets(files, options, monitor),
            options=options,
            corpus=tuple(corpus),
            tokens=tokens,
            vectors=vectors,
            sources=tuple(flags.sources or ()),
            online=flags.online,
            lexicon=flags.lexicon,
            settings=None if settings == usual else settings,
            values=tuple(values or ()),
            dim=dim,
            training_epochs=training_epochs,
            learning_rate=learning_rate,
            runs=runs,
            scaling=scaling,
        )
        with open_executor(scheduler, jobs, monitor) as executor:
            tables = run_experiment(design, executor, monitor)
    plain = [{"title": each.title, "note": each.caption, "rows": records(each)} for each in tables]
    show(tables, plain if as_json else None, out)
