"""An inference and its evidence as plain text, for `--explain`."""

from collections.abc import Iterator

from rarevec import Inference, Overlay
from rarevec.errors import counted

_CANDIDATES_SHOWN = 10


def explain(inference: Inference, vectors: Overlay) -> Iterator[str]:
    yield f"{inference.word}: {inference.status}. {inference.summary}"
    if inference.vector is not None:
        nearest = vectors.most_similar(inference.word, 8)
        yield "  Nearest: " + ", ".join(f"{word} {cosine:.2f}" for word, cosine in nearest)
    if tuning := inference.fine_tuning:
        yield "  Related words (titles ÷ senses = score; * marks those used):"
        for related in inference.related[: max(_CANDIDATES_SHOWN, len(tuning.words))]:
            mark = "*" if related.word in tuning.words else " "
            yield f"   {mark} {related.word}  {related.titles} ÷ {related.senses} = {related.score:.2f}"
        yield (
            f"  Fine-tuning: {counted(len(tuning.moves), 'move')}; pairs out of order "
            f"{len(tuning.violations(0))} before, {len(tuning.violations(-1))} after."
        )
    if inference.hits:
        yield "  Hits:"
    for rank, read in enumerate(inference.hits, 1):
        dropped = f"  (dropped: {read.dropped})" if read.dropped else ""
        yield f"   {rank:3}. {read.hit.title}  [{read.hit.source}]{dropped}"
