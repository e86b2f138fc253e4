"""The randomised SVD of Halko et al. (2011), for sparse rows.

Unlike scipy's solvers, it can be cancelled, and takes a matrix of any rank.
"""

import numpy as np
from scipy import sparse

from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats

_NEGLIGIBLE = 1e-7
"""Of the largest variance. Less than that is rounding."""


def principal_axes(
    rows: sparse.csr_array, size: int, power: float, passes: int, stage: str, monitor: Monitor
) -> Floats:
    """The first `size` columns of V, each times its singular value to this `power`."""
    basis = np.random.default_rng(0).standard_normal((rows.shape[0], size), np.float32)
    for _ in monitor.track(range(passes), stage):
        basis = _whitened(rows @ (rows.T @ basis), 1)
    return _whitened(rows.T @ basis, 1 - power)


def _whitened(matrix: Floats, power: float) -> Floats:
    """Its principal components, each over its length to this power. Empty ones become zeros.

    With a power of 1 it does the work of QR, in about a quarter of the time.
    """
    squares, axes = np.linalg.eigh((matrix.T @ matrix).astype(float))
    scales = np.where(squares > _NEGLIGIBLE * squares[-1], squares, np.inf) ** (-power / 2)
    components: Floats = matrix @ (axes * scales).astype(np.float32)
    return components
