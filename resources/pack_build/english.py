"""A vector for each English word or phrase that a dictionary gives as a translation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

import rarevec
from rarevec import Monitor
from rarevec.inference.inferrer import infer_edited
from rarevec.inference.settings import NO_EDITS
from rarevec.vectors.arrays import Floats

_WORTH_INFERRING = 0.7
"""The support of a translation that the starter lacks, as a share of the word's best."""
_MOST_INFERRED = 3
"""Of one word's translations."""


def english_directions(
    texts: Sequence[str], meanings: sparse.csr_array, work: Path, monitor: Monitor
) -> Floats:
    """A row for each text. An inferred one is as long as its expected cosine, and most others 0.

    `meanings` has the support of some words for the texts. `work` keeps what is inferred.
    """
    starter = rarevec.load_starter()
    space, path = starter.space(monitor), work / f"english-{starter.fingerprint}.npz"
    rows = np.array([starter.key_to_index.get(text, -1) for text in texts])
    directions = space.directions(rows) * (rows >= 0)[:, None]
    kept: dict[str, Floats] = {}
    if path.exists():
        with np.load(path) as saved:
            kept = dict(
                zip(saved["texts"].tobytes().decode().split("\n"), saved["rows"], strict=True)
            )
    wanted = [at for at in _main_translations(meanings) if rows[at] < 0]
    if new := [texts[at] for at in wanted if texts[at] not in kept]:
        tasks = ((text.replace("_", " "), NO_EDITS) for text in new)
        found = infer_edited(rarevec.Inferrer(starter), tasks, monitor, keeps_hits=False)
        for text, inferred in zip(monitor.track(new, "Inferring translations"), found, strict=True):
            kept[text] = np.zeros(starter.dim, np.float32)
            if inferred.vector is not None:
                kept[text] += space.direction(inferred.vector) * (inferred.expected_cosine or 0.5)
        spelled = np.frombuffer("\n".join(kept).encode(), np.uint8)
        np.savez(path, texts=spelled, rows=np.array([*kept.values()], np.float16))
    directions[wanted] = [kept[texts[at]] for at in wanted]
    return directions


def _main_translations(meanings: sparse.csr_array) -> list[int]:
    main = set[int]()
    for columns, support in zip(
        *(np.split(part, meanings.indptr[1:-1]) for part in (meanings.indices, meanings.data)),
        strict=True,
    ):
        best = np.argsort(-support)[:_MOST_INFERRED]
        main.update(columns[best[support[best] >= _WORTH_INFERRING * support[best[:1]]]].tolist())
    return sorted(main)
