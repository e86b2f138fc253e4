"""Plain, slow statements of what training computes, to compare the compiled code with."""

from collections import Counter

import numpy as np


def input_matrix(lines, words, settings):
    """The dense input layer X of Sergienya and Schütze: one row for each of `words`."""
    index = {word: row for row, word in enumerate(words)}
    together = np.zeros((len(words), len(words)))
    for line in lines:
        for i, word in enumerate(line):
            for j, other in enumerate(line):
                if 0 < abs(i - j) <= 10 and word in index and other in index:
                    together[index[word], index[other]] += 1

    counts = Counter(word for line in lines for word in line)
    rare = np.array([counts[word] <= settings.theta for word in words])
    if settings.init == "one-hot" or not rare.any():
        return np.eye(len(words))

    rows = (together > 0).astype(float)
    if settings.weighting == "ppmi":
        expected = np.outer(together.sum(1), together.sum(0)) / together.sum()
        rows = np.log(np.divide(together, expected, np.ones_like(rows), where=together > 0))
    rows = np.maximum(rows, 0)
    rows += np.diag(rows.sum(1) == 0)
    if settings.scaling == "unit":
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    else:
        rows /= rows[rare].max()

    one_hot, distributional = np.diag(~rare).astype(float), rows * rare[:, None]
    if settings.init == "mixed":
        return one_hot + distributional
    return np.hstack([one_hot[:, ~rare], distributional])


def train(x, frequent, inputs, outputs, windows, targets, window, rates):
    """Gradient descent on -log σ(±(x·W)·o), in place.

    Returns the loss and the number of pairs, at about 64 evenly spaced positions.
    """
    held, loss, pairs, next_sample = {}, 0.0, 0, 0

    def leave(place):
        row = x[windows.words[place]]
        vector, at_entry = held.pop(place)
        word, near = (
            windows.words[place],
            windows.words[max(place - window, 0) : place + window + 1],
        )
        copies = np.sum(near == word)
        if word >= frequent:
            copies += np.sum((near >= frequent) & (near != word)) / 10
        inputs[:] += np.outer(row, vector - at_entry) / (copies * max(row @ row, 1))

    positions = len(windows.lefts)
    for at in range(positions):
        centre = windows.first + at
        for place in [place for place in held if place < centre - window]:
            leave(place)
        for place in range(max(centre - window, 0), min(centre + window + 1, len(windows.words))):
            if place not in held:
                held[place] = (x[windows.words[place]] @ inputs, x[windows.words[place]] @ inputs)

        rate = rates[0] + (rates[1] - rates[0]) * at / positions
        old_outputs = outputs.copy()
        is_sampled = at >= next_sample and windows.rights[at] - windows.lefts[at] > 1
        if is_sampled:
            next_sample = at + positions // 64
        for place in range(windows.lefts[at], windows.rights[at]):
            if place == centre:
                continue
            pairs += is_sampled
            vector = held[place][0].copy()
            for code in targets.codes[targets.begins[at] : targets.ends[at]]:
                row, label = code // 2, 1 - code % 2
                chance = 1 / (1 + np.exp(-vector @ old_outputs[row]))
                loss -= is_sampled * np.log(chance if label else 1 - chance)
                outputs[row] += rate * (label - chance) * vector
                held[place][0][:] += rate * (label - chance) * old_outputs[row]
    for place in list(held):
        leave(place)
    return loss, pairs
