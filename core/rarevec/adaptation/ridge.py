"""Kernel ridge regression, with what it would predict for examples that it had not been given."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, map_on_threads
from rarevec.vectors.arrays import Floats, Longs

_BLOCK = 200
_LINEAR = np.float32(0.5)
"""The kernel is max(cos, 0)³, plus this times cos."""


def kernel(first: Floats, second: Floats) -> Floats:
    """max(cos, 0)³ + cos ÷ 2 for unit rows: the cube lets words that are used alike count most."""
    cosines = first @ second.T
    values: Floats = np.maximum(cosines, 0)
    values *= values
    values += _LINEAR
    values *= cosines
    return values


class KernelRidge:
    """Holds a root R of (K + diag(ridges))⁻¹ = R·Rᵀ, from which every held-out error follows.

    R is zero below its diagonal blocks, and the products leave those zeros out.
    """

    def __init__(self, examples: Floats, ridges: Floats, stage: str, monitor: Monitor) -> None:
        """The root grows by blocks, as in Cholesky's method. LAPACK could not be cancelled."""
        size, self._monitor = len(examples), monitor
        self._root = root = np.zeros((size, size), np.float32)
        starts = range(0, size, _BLOCK)

        def kernel_columns(start: int) -> Floats:
            return kernel(examples[: start + _BLOCK], examples[start : start + _BLOCK])

        # The next columns are computed during the steps below that use only one core.
        with closing(map_on_threads(kernel_columns, starts, THIS_PROCESS, monitor)) as computed:
            for start, columns in zip(starts, computed, strict=True):
                monitor.report(stage, start**3 // size**2, size, "words")
                old, new = slice(start), slice(start, start + _BLOCK)
                border = self._transposed_times(columns[old])
                corner = columns[new] + np.diag(ridges[new]) - border.T @ border
                # Cutting off negative cosines can make the kernel slightly indefinite.
                values, axes = np.linalg.eigh(corner)
                root[new, new] = axes / np.sqrt(np.maximum(values, ridges.min()))
                root[old, new] = self._times(border @ -root[new, new])
        self._diagonal: Floats = np.vecdot(root, root)

    def coefficients(self, targets: Floats) -> Floats:
        """`kernel(rows, examples)` times these predicts the targets of any rows."""
        return self._times(self._transposed_times(targets))

    def errors(self, coefficients: Floats, groups: Longs | None = None) -> Floats:
        """Each target less its prediction by a fit without that example, or without its group."""
        errors: Floats = coefficients / self._diagonal[:, None]
        if groups is None:
            return errors
        order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)[np.sort(groups)]
        for size in np.unique(sizes[sizes > 1]).tolist():
            rows = order[sizes == size].reshape(-1, size)
            parts = self._root[rows]
            errors[rows] = np.linalg.solve(
                np.vecdot(parts[:, None], parts[:, :, None]), coefficients[rows]
            )
        return errors

    def without(self, coefficients: Floats, rows: Longs) -> tuple[Floats, Floats]:
        """The coefficients of a fit without the examples `rows`, and every example's error in it.

        The error of any other example is that of a fit without it too.
        """
        columns = self._times(self._root[rows].T)
        inverse = np.linalg.inv(columns[rows]).astype(np.float32)
        solved = inverse @ columns.T
        remaining = coefficients - solved.T @ coefficients[rows]
        diagonal = self._diagonal - np.einsum("ij,ji->i", columns, solved)
        remaining[rows], diagonal[rows] = 0, 1
        errors = remaining / diagonal[:, None]
        errors[rows] = inverse @ coefficients[rows]
        return remaining, errors

    def _times(self, matrix: Floats) -> Floats:
        """R times it, of which only as many rows and columns count as it has rows."""
        size, product = len(matrix), np.empty(matrix.shape, np.float32)

        def multiply(block: slice) -> None:
            np.matmul(self._root[block, block.start : size], matrix[block.start :], product[block])

        self._for_blocks(multiply, size)
        return product

    def _transposed_times(self, matrix: Floats) -> Floats:
        product = np.empty(matrix.shape, np.float32)

        def multiply(block: slice) -> None:
            np.matmul(self._root[: block.stop, block].T, matrix[: block.stop], product[block])

        self._for_blocks(multiply, len(matrix))
        return product

    def _for_blocks(self, work: Callable[[slice], None], size: int) -> None:
        blocks = [slice(start, min(start + _BLOCK, size)) for start in range(0, size, _BLOCK)]
        list(map_on_threads(work, blocks, THIS_PROCESS, self._monitor))
