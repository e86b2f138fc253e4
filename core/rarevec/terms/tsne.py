"""Barnes-Hut t-SNE (van der Maaten, 2014) on cosine distances. The same input gives the same map.

openTSNE takes several times as long, and needs scikit-learn: see `benchmarks/term_map.py`.
"""

import numpy as np
from scipy import sparse

from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs
from rarevec.vectors.compiled import kernel

_PERPLEXITY = 20
_NEIGHBOURS = 3 * _PERPLEXITY
_EARLY_STEPS, _STEPS = 125, 500
_EXAGGERATION = 12.0
_LATE_EXAGGERATION = 1.3
"""A little more attraction than t-SNE's own leaves gaps between the groups."""
_MOMENTUM = 0.8
_LONGEST_STEP = 5.0
_OPENING_ANGLE = 1.0
"""A box of points counts as one point once its diagonal over its distance is at most this."""
_BISECTIONS = 30
_ROWS_AT_ONCE = 256


def embed(directions: Floats, monitor: Monitor) -> Doubles:
    """A point for each of two or more unit vectors, near its neighbours, on a map of width 1."""
    p = affinities(directions, monitor)
    points = _principal_components(directions)
    velocity, gains = np.zeros_like(points), np.ones_like(points)
    for step in monitor.track(range(_STEPS), "Arranging the map"):
        exaggeration = _EXAGGERATION if step < _EARLY_STEPS else _LATE_EXAGGERATION
        slope = gradient(points, p, exaggeration, _OPENING_ANGLE)
        gains = np.where(slope * velocity < 0, gains + 0.2, np.maximum(0.8 * gains, 0.01))
        # The learning rate is that of Belkina et al. (2019).
        velocity = _MOMENTUM * velocity - len(points) / exaggeration / 4 * gains * slope
        points += velocity.clip(-_LONGEST_STEP, _LONGEST_STEP, out=velocity)
        # Words that are all equally alike draw together, and only near 0 do floats tell them apart.
        points -= points.mean(axis=0)
    points /= np.ptp(points, axis=0).max()
    return points


def affinities(directions: Floats, monitor: Monitor) -> sparse.csr_array:
    """P, the joint probabilities of near neighbours."""
    size = len(directions)
    count = min(_NEIGHBOURS, size - 1)
    perplexity = min(_PERPLEXITY, max(size / 6, 1.5))
    neighbours, chances = np.empty((size, count), np.int32), np.empty((size, count))
    for start in range(0, size, _ROWS_AT_ONCE):
        monitor.report("Finding each word's neighbours", start, size, "words")
        rows = slice(start, start + _ROWS_AT_ONCE)
        distances = 1 - directions[rows] @ directions.T
        np.fill_diagonal(distances[:, rows], np.inf)
        neighbours[rows] = np.argpartition(distances, count - 1)[:, :count]
        nearest = np.take_along_axis(distances, neighbours[rows], 1)
        chances[rows] = _conditional(nearest.astype(np.float64), perplexity)
    starts = np.arange(size + 1, dtype=np.int32) * count
    p = sparse.csr_array((chances.ravel(), neighbours.ravel(), starts), (size, size))
    return (p + p.T) / (2 * size)


def gradient(points: Doubles, p: sparse.csr_array, exaggeration: float, angle: float) -> Doubles:
    """Of the divergence KL(P‖Q). With an `angle` of 0, it is exact."""
    attraction = _attraction(points, p.indptr, p.indices, p.data)
    return 4 * (exaggeration * attraction - _repulsion(points, angle))


def _conditional(distances: Doubles, perplexity: float) -> Doubles:
    """A Gaussian over each row, with the width that gives `perplexity`."""
    distances = distances - distances.min(axis=1, keepdims=True)
    log_precision, stride = np.zeros((len(distances), 1)), 8.0
    for _ in range(_BISECTIONS):
        energies = distances * np.exp(log_precision)
        weights = np.exp(-energies)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * energies).sum(axis=1, keepdims=True) / total
        log_precision += np.where(entropy > np.log(perplexity), stride, -stride)
        stride /= 2
    chances: Doubles = weights / total
    return chances


def _principal_components(directions: Floats) -> Doubles:
    """Starting from these keeps the large-scale order (Kobak and Berens, 2019)."""
    centred = directions - directions.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1][:, :2]
    # A little noise parts points that would otherwise stay on one spot, or on one line.
    points = np.random.default_rng(0).normal(0, 1e-3, (len(directions), 2))
    points[:, : axes.shape[1]] += centred @ axes
    points *= 1e-4 / points[:, 0].std()
    return points


@kernel
def _attraction(points: Doubles, starts: Ids, neighbours: Ids, p: Doubles) -> Doubles:
    forces = np.empty_like(points)
    for i in range(len(points)):
        force_x = force_y = 0.0
        for at in range(starts[i], starts[i + 1]):
            dx = points[i, 0] - points[neighbours[at], 0]
            dy = points[i, 1] - points[neighbours[at], 1]
            pull = p[at] / (1 + dx * dx + dy * dy)
            force_x += pull * dx
            force_y += pull * dy
        forces[i, 0], forces[i, 1] = force_x, force_y
    return forces


@kernel
def _repulsion(points: Doubles, angle: float) -> Doubles:
    order, boxes, after = _tree(points)
    forces = np.empty_like(points)
    total = -float(len(points))  # Each point meets itself in the tree, and adds 1.
    for i in order:
        x, y = points[i, 0], points[i, 1]
        force_x = force_y = 0.0
        box = 0
        while box < len(boxes):
            dx, dy = x - boxes[box, 0], y - boxes[box, 1]
            square = dx * dx + dy * dy
            if boxes[box, 3] <= angle * angle * square:
                q = 1 / (1 + square)
                weight = boxes[box, 2] * q
                total += weight
                force_x += weight * q * dx
                force_y += weight * q * dy
                box = after[box]
            else:
                box += 1
        forces[i, 0], forces[i, 1] = force_x, force_y
    return forces / total


@kernel
def _tree(points: Doubles) -> tuple[Longs, Doubles, Longs]:
    """Halve the points' bounding box again and again, and list the boxes depth first.

    Returns the points in that order; each box's centre of mass (x, y), number of points and
    squared diagonal; and the box that follows all of its parts.
    """
    size = len(points)
    order, boxes = np.arange(size), np.empty((2 * size, 4))
    after, first_box_at = np.empty(2 * size, np.int64), np.empty(size + 1, np.int64)
    spans, count = [(0, size)], 0
    first_box_at[0] = 0
    while spans:
        start, stop = spans.pop()
        left, bottom, right, top, sum_x, sum_y = np.inf, np.inf, -np.inf, -np.inf, 0.0, 0.0
        for at in range(start, stop):
            x, y = points[order[at], 0], points[order[at], 1]
            left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
            sum_x, sum_y = sum_x + x, sum_y + y
        axis = int(top - bottom > right - left)
        middle, split = (bottom + top) / 2 if axis else (left + right) / 2, start
        for at in range(start, stop):
            if points[order[at], axis] < middle:
                order[at], order[split] = order[split], order[at]
                split += 1
        boxes[count, 0], boxes[count, 1] = sum_x / (stop - start), sum_y / (stop - start)
        boxes[count, 2], boxes[count, 3] = stop - start, 0
        after[count] = stop
        if start < split < stop:
            boxes[count, 3] = (right - left) ** 2 + (top - bottom) ** 2
            spans.append((split, stop))
            spans.append((start, split))
        else:
            first_box_at[stop] = count + 1
        count += 1
    for box in range(count):
        after[box] = first_box_at[after[box]]
    return order, boxes[:count], after
