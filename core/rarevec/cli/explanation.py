"""An inference and its evidence as plain text, for `--explain`."""

from collections.abc import Iterator

from rarevec import Hit, Inference, Method, Monitor, ReadHit
from rarevec.corpus.document import cite
from rarevec.errors import counted
from rarevec.inference.confidence import describe_confidence
from rarevec.inference.neighbours import NeighbourFinder
from rarevec.inference.paper import EXCLUDED, SET_ASIDE
from rarevec.search.passages import words_around
from rarevec.search.source import Example, Passage, TypedDefinition
from rarevec.vectors.arrays import Floats

_NEIGHBOURS_SHOWN = 8
_CANDIDATES_SHOWN = 10
_HITS_SHOWN_IN_A_BATCH = 10
_LONGEST_WHOLE_SNIPPET = 160


def explain(
    inference: Inference,
    finder: NeighbourFinder,
    english: NeighbourFinder | None,
    method: Method,
    *,
    in_full: bool,
) -> Iterator[str]:
    """Yield the lines. Unless `in_full`, only the first hits and the dropped ones are listed."""
    yield f"{inference.word}: {inference.status}. {inference.summary}"
    if inference.confidence:
        yield f"  Confidence: {describe_confidence(inference)}"
    if inference.vector is not None:
        yield f"  Nearest in the base: {_nearest(inference.word, inference.vector, finder)}"
        if english:
            yield f"  Nearest in English: {_nearest(inference.word, inference.vector, english)}"
    if inference.shares:
        yield "  Evidence:"
    for share in inference.shares:
        yield f"    {share.share:4.0%} {share.evidence:12} {', '.join(share.words)}".rstrip()
    yield from _related_words(inference, method)
    yield from _hits(inference, method, in_full)


def ranked_hits(inference: Inference) -> dict[int, ReadHit]:
    """The hits by number. A typed definition has none, so that adding one shifts no number."""
    return dict(enumerate((r for r in inference.hits if not isinstance(r.hit, TypedDefinition)), 1))


def _nearest(word: str, vector: Floats, finder: NeighbourFinder) -> str:
    nearest = finder.nearest({word: vector}, _NEIGHBOURS_SHOWN, Monitor())[word]
    return ", ".join(f"{other} {cosine:.2f}" for other, cosine in nearest)


def _related_words(inference: Inference, method: Method) -> Iterator[str]:
    tuning = inference.fine_tuning if method.is_papers else None
    used = tuning.words if tuning else ()
    if inference.related:
        yield f"  Related words (titles ÷ senses = score{'; * marks those used' if used else ''}):"
    for related in inference.related[: max(_CANDIDATES_SHOWN, len(used))]:
        mark = "*" if related.word in used else " "
        score = f"{related.titles} ÷ {related.senses} = {related.score:.2f}"
        yield f"    {mark} {related.word}  {score}"
    if tuning:
        unused = " (not applied: the method is coarse)" if method == Method.COARSE else ""
        yield (
            f"  Fine-tuning{unused}: {counted(len(tuning.moves), 'move')}; pairs out of order "
            f"{len(tuning.violations(0))} before, {len(tuning.violations(-1))} after."
        )


def _origin(hit: Hit) -> str:
    """Its source, and for a passage its file and place, as far as they are not said otherwise."""
    if not (isinstance(hit, Passage | Example) and hit.title):
        return hit.source
    is_one_file = f"{hit.location},".startswith(f"{hit.source},")
    return hit.location if is_one_file else cite(hit.source, hit.location)


def _hits(inference: Inference, method: Method, in_full: bool) -> Iterator[str]:
    hits = ranked_hits(inference)
    shown = [
        rank for rank in hits if in_full or rank <= _HITS_SHOWN_IN_A_BATCH or hits[rank].dropped
    ]
    if hits:
        yield "  Hits:"
    for rank in shown:
        hit, reason = hits[rank].hit, hits[rank].dropped
        # The fitted methods read the snippet under a title with a noise word all the same.
        is_ignored = method.is_papers or reason in (EXCLUDED, SET_ASIDE)
        verdict = "dropped" if is_ignored else "title dropped"
        title = " ".join((hit.title or hit.location).split())
        yield f"    {rank:3}. {title}  [{_origin(hit)}]" + (
            f"  ({verdict}: {reason})" if reason else ""
        )
        passage = hit.snippet.partition("\n")[0]
        if len(passage) > _LONGEST_WHOLE_SNIPPET:
            passage = f"… {words_around(passage, inference.word)} …"
        if passage and passage != hit.title:
            yield f"         {passage}"
        if "://" in hit.location:
            yield f"         {hit.location}"
    if rest := len(hits) - len(shown):
        yield f"    … and {rest:,} more. Explain this word alone to see them."
