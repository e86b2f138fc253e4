"""The nearest rows by inner product, in torch's half precision, which is several times as quick."""

import numpy as np

from rarevec.vectors.arrays import Floats, Ids, Longs

_GROUP = 64
"""Rows among which only the best can be found. That spares sorting them all."""
_QUERIES_PER_BLOCK = 512


def nearest(queries: Floats, rows: Floats, count: int) -> tuple[Longs, Floats]:
    """For each query, `count` near rows and their products with it, best first."""
    import torch

    order = np.random.default_rng(0).permutation(len(rows))
    order = np.append(order, order[: -len(order) % _GROUP])
    keys, found = torch.tensor(rows[order]).bfloat16(), []
    for block in torch.tensor(queries).bfloat16().split(_QUERIES_PER_BLOCK):
        products = (block @ keys.T).view(len(block), -1, _GROUP)
        groups = products.amax(dim=2).topk(count).indices
        within = products[torch.arange(len(block))[:, None], groups].argmax(dim=2)
        found.append((groups * _GROUP + within).numpy())
    best = order[np.vstack(found)]
    return best, np.column_stack([np.vecdot(queries, rows[column]) for column in best.T])


def weighted_sums(chosen: Longs | Ids, weights: Floats, rows: Floats) -> Floats:
    """For each row of `chosen`, the sum of those `rows` times their weights."""
    sums = np.zeros((len(chosen), rows.shape[1]), np.float32)
    for column, weight in zip(chosen.T, weights.T, strict=True):
        sums += weight[:, None] * rows[column]
    return sums
