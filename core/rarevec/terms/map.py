"""A map of words: a point for each, near those of like meaning, in named clusters."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from rarevec.monitor import Monitor
from rarevec.text.words import fold
from rarevec.vectors.arrays import Doubles, Floats, Longs, top, unit

MOST_WORDS = 20_000
"""The search for neighbours takes time with the square of their number."""

_MOST_CLUSTERS = 18
_FEWEST_PER_CLUSTER = 4
_CLUSTERED_SAMPLE = 1200
_NEARLY_AS_GOOD, _CLEAR_SILHOUETTE = 0.9, 0.7
"""If some cut has so clear a silhouette, the finest that is nearly as good is taken."""
_NAME_LENGTH = 3
_CENTRAL_SHARE, _FEWEST_CENTRAL = 0.3, 6
"""Of a cluster's words, those nearest to its mean vector, from which its name is taken."""
_SHARED_PART, _SHARED_LETTERS, _SAME_MEANING = 0.6, 4, 0.97
_PATCHED_SHARE, _ALWAYS_PATCHED = 0.05, 3
_SHORT_LIST, _ROOM, _SPREADING_STEPS = 500, 0.3, 100
"""In a list of up to so many words, points that overlap are pushed apart."""
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Cluster(NamedTuple):
    terms: tuple[str, ...]
    """Its name: up to three of its central words, most important first."""
    centre: Doubles
    """The point of one of its words, in the middle of the others."""


@dataclass(frozen=True, eq=False)
class TermMap:
    words: Sequence[str]
    """Most important first. Each array has a row for each."""
    directions: Floats
    points: Doubles
    cluster_of: Longs
    clusters: dict[int, Cluster]
    rows: dict[str, int]
    folded: Sequence[str]
    patched: int
    """How many words have been put beside a neighbour since the map was laid out."""
    layout: object
    """Shared by the maps in which unchanged words have the same points and clusters."""

    def rows_of(self, words: Collection[str]) -> Longs:
        """Of those of `words` that are on the map, most important first."""
        return np.sort(np.fromiter((self.rows[w] for w in words if w in self.rows), np.int64))

    def find(self, text: str) -> Longs:
        """The rows of the words that contain `text`, whatever its case."""
        wanted = fold(text.strip())
        found = (row for row, word in enumerate(self.folded) if wanted in word) if wanted else ()
        return np.fromiter(found, np.int64)

    def best_matches(self, text: str) -> Longs:
        """The word that is `text` if there is one, and otherwise all that contain it."""
        rows, wanted = self.find(text), fold(text.strip())
        exact = [row for row in rows.tolist() if self.folded[row] == wanted]
        return np.array(exact) if exact else rows


def make_map(
    words: Sequence[str],
    vectors: Sequence[Floats] | Floats,
    monitor: Monitor,
    earlier: TermMap | None = None,
) -> TermMap:
    """Map the first `MOST_WORDS` of `words`, which come most important first.

    If only a few words or vectors differ from those of `earlier`, the others stay where they were.
    """
    words = words[:MOST_WORDS]
    directions = np.empty((len(words), len(vectors[0]) if words else 0), np.float32)
    for row in monitor.track(range(len(words)), "Reading the vectors", "words"):
        directions[row] = unit(vectors[row]) + 0  # Makes -0.0 the same bytes as 0.0.
    points, cluster_of = np.zeros((len(words), 2)), np.zeros(len(words), np.int64)
    if earlier and (kept := _kept_rows(earlier, words, directions, monitor)):
        placed, before = list(kept), list(kept.values())
        points[placed], cluster_of[placed] = earlier.points[before], earlier.cluster_of[before]
        patched, layout = earlier.patched + len(words) - len(kept), earlier.layout
    else:
        placed, patched, layout = _distinct_rows(directions), 0, object()
        if len(placed) > 1:
            from rarevec.terms.tsne import embed

            points[placed] = embed(directions[placed], monitor)
            cluster_of[placed] = _cluster(points[placed], monitor)
            if len(placed) <= _SHORT_LIST:
                points[placed] = _spread_out(points[placed])
    _put_beside_neighbours(directions, placed, points, cluster_of, monitor)
    folded = [fold(word) for word in words]
    clusters = {}
    for number in monitor.track(np.unique(cluster_of).tolist(), "Naming the clusters"):
        members = np.flatnonzero(cluster_of == number)
        terms = tuple(words[row] for row in _name(members, folded, directions))
        clusters[number] = Cluster(terms, _middle(points[members]))
    rows = {word: row for row, word in enumerate(words)}
    return TermMap(words, directions, points, cluster_of, clusters, rows, folded, patched, layout)


def _kept_rows(
    earlier: TermMap, words: Sequence[str], directions: Floats, monitor: Monitor
) -> dict[int, int]:
    """The earlier row of each unchanged word. It is empty if the map should be laid out anew."""
    kept = {
        row: earlier.rows[word]
        for row, word in enumerate(monitor.track(words, "Comparing with the last map", "words"))
        if word in earlier.rows
        and directions[row].tobytes() == earlier.directions[earlier.rows[word]].tobytes()
    }
    patched = earlier.patched + len(words) - len(kept)
    is_few = patched <= max(_PATCHED_SHARE * len(words), min(_ALWAYS_PATCHED, len(kept) // 4))
    return kept if is_few and 2 * len(kept) > len(earlier.words) else {}


def _distinct_rows(directions: Floats) -> list[int]:
    first: dict[bytes, int] = {}
    for row, direction in enumerate(directions):
        first.setdefault(direction.tobytes(), row)
    return list(first.values())


def _spread_out(points: Doubles) -> Doubles:
    """Push close points apart. t-SNE shrinks each group of a short list to nearly one dot."""
    from scipy.spatial import KDTree

    room = _ROOM * np.ptp(points, axis=0).max() / np.sqrt(len(points))
    for _ in range(_SPREADING_STEPS):
        first, second = KDTree(points).query_pairs(room, output_type="ndarray").T
        gaps = points[first] - points[second]
        lengths = np.linalg.norm(gaps, axis=1, keepdims=True).clip(min=1e-12)
        pushes = gaps / lengths * (room - lengths) / 8
        np.add.at(points, first, pushes)
        np.subtract.at(points, second, pushes)
    return points


def _put_beside_neighbours(
    directions: Floats, placed: list[int], points: Doubles, cluster_of: Longs, monitor: Monitor
) -> None:
    """Give each word that is not `placed` the cluster of its nearest, and a point next to it."""
    others = np.setdiff1d(np.arange(len(points)), placed).tolist()
    if not others:
        return
    spacing = (np.ptp(points[placed], axis=0).max() or 1) / np.sqrt(len(points)) / 8
    landmarks, visitors = directions[placed], Counter[int]()
    for row in monitor.track(others, "Placing words", "words"):
        host = placed[int(np.argmax(landmarks @ directions[row]))]
        visitors[host] += 1
        # Several words with one neighbour form a spiral round it, so that none hides another.
        angle, radius = row * _GOLDEN_ANGLE, spacing * np.sqrt(visitors[host])
        points[row] = points[host] + radius * np.array([np.cos(angle), np.sin(angle)])
        cluster_of[row] = cluster_of[host]


def _cluster(points: Doubles, monitor: Monitor) -> Longs:
    """Ward's method on the map itself, so that each cluster is one region of it.

    Of the numbers of clusters whose silhouette is near the best, it takes the largest. A map with
    no clear clusters is cut into about √(n/2) regions, so that every part has a name.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial import KDTree, distance

    counts = range(2, min(_MOST_CLUSTERS, len(points) // _FEWEST_PER_CLUSTER) + 1)
    if not counts:
        return np.zeros(len(points), np.int64)
    sample = np.random.default_rng(0).permutation(points)[:_CLUSTERED_SAMPLE]
    tree, distances = linkage(sample, "ward"), distance.cdist(sample, sample)
    cuts = [fcluster(tree, count, "maxclust") - 1 for count in counts]
    scores = np.array([_silhouette(distances, c) for c in monitor.track(cuts, "Finding clusters")])
    if scores.max() >= _CLEAR_SILHOUETTE:
        chosen = cuts[np.flatnonzero(scores >= _NEARLY_AS_GOOD * scores.max())[-1]]
    else:
        chosen = cuts[np.abs(np.array(counts) - np.sqrt(len(points) / 2)).argmin()]
    return np.asarray(chosen[KDTree(sample).query(points)[1]], np.int64)


def _silhouette(distances: Doubles, cluster_of: Longs) -> float:
    """Rousseeuw (1987): how much nearer a point is to its own cluster than to the next."""
    is_member = cluster_of[:, np.newaxis] == np.unique(cluster_of)
    sums, sizes = distances @ is_member.astype(np.float64), is_member.sum(axis=0)
    companions = is_member @ sizes - 1
    own = sums[is_member] / np.maximum(companions, 1)
    other = np.where(is_member, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((companions > 0) * (other - own) / np.maximum(own, other)))


def _name(members: Longs, folded: Sequence[str], directions: Floats) -> list[int]:
    """The most important of the members that lie nearest their mean, without near-duplicates."""

    def are_alike(first: int, second: int) -> bool:
        shorter, longer = sorted((folded[first], folded[second]), key=len)
        shared = SequenceMatcher(None, shorter, longer).find_longest_match().size
        is_synonym = directions[first] @ directions[second] > _SAME_MEANING
        return bool(shared > min(_SHARED_PART * len(shorter), _SHARED_LETTERS) or is_synonym)

    vectors = directions[members]
    count = max(_FEWEST_CENTRAL, round(_CENTRAL_SHARE * len(members)))
    central = np.sort(members[top(vectors @ vectors.mean(axis=0), count)]).tolist()
    chosen: list[int] = []
    for row in central + members.tolist():
        if len(chosen) < _NAME_LENGTH and not any(are_alike(row, other) for other in chosen):
            chosen.append(row)
    return chosen


def _middle(points: Doubles) -> Doubles:
    point: Doubles = points[np.square(points - np.median(points, axis=0)).sum(axis=1).argmin()]
    return point
