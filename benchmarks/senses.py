"""Finding senses: against people's labels, on pseudo-words, and on words of one meaning.

A pseudo-word is two unrelated nouns of a corpus under one name: an invented one, or that of the
commoner. With --fit, the weights of the signs are fitted on the labelled set and these corpora.
"""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import rarevec
from benchmarks.common import parser, print_header, print_row, scratch_folder
from rarevec import Monitor
from rarevec.adaptation.known_senses import known_senses
from rarevec.adaptation.senses import DOUBTFUL_ODDS, Division, SenseFinder
from rarevec.adaptation.splitting import FAR, FEWEST_PASSAGES, Clusters
from rarevec.contexts.concordance import all_places, find_uses
from rarevec.corpus.encoded import written_text
from rarevec.corpus.files import CorpusFiles
from rarevec.files.cache import fingerprint
from rarevec.model.language_pack import WordClass, language_pack
from rarevec.project.estimators import AdaptingEstimator
from rarevec.search.glossary import Glossary
from rarevec.vectors.arrays import Doubles, Longs

_MIXTURES = 0.5, 0.7, 0.8, 0.9
_PSEUDO_WORDS, _PLAIN_WORDS = 64, 200
_FEWEST_USES, _MOST_USES = 30, 1000
_UNRELATED = 0.15
_MOST_CHARACTERS = 15_000_000
_ALONE = re.compile(r"(?<!\S)[a-z]+(?=[.,;]?(?:\s|$))", re.IGNORECASE)
_LETTERS = re.compile(r"[a-z]+", re.IGNORECASE)
_LABELLED_WEIGHT = 20
"""In the fit, a labelled word counts as so many others."""
_PURE, _MOST_CLUSTERS = 0.7, 6
"""The fit takes pairs of clusters that are so pure, once a word has only so many."""


class Case(NamedTuple):
    word: str
    kind: str
    truth: Longs
    """The sense of each use, in the order of the text. -1 is not known."""


class Trial:
    """A corpus, and the words to divide in it."""

    def __init__(self, documents: Iterable[str], folder: Path) -> None:
        lines = "".join(json.dumps({"text": text}) + "\n" for text in documents)
        if not (path := folder / f"{fingerprint(lines)}.jsonl").exists():
            path.write_text(lines)
        recipe = rarevec.Project.for_corpus(path)._state.recipe
        self.model = AdaptingEstimator(recipe)._model(Monitor())
        self.finder, self.cases = SenseFinder(self.model, Glossary()), list[Case]()

    def places(self, word: str) -> Longs:
        uses = find_uses(self.model.text, [word], 1)[0]
        return all_places(self.model.text, uses.tokens if uses else (), word)

    def scores(self, *, may_glance: bool = False) -> dict[str, list[float]]:
        """By kind of case: the adjusted Rand index, which is 1 for one sense that is left whole."""
        words, scores = [case.word for case in self.cases], defaultdict[str, list[float]](list)
        found = self.finder.divide(words, Monitor(), may_glance=may_glance)
        for case in self.cases:
            scores[case.kind].append(_score(case.truth, found.get(case.word)))
        return scores


def adjusted_rand_index(first: Longs, second: Longs) -> float:
    def pairs(labels: Iterable[object]) -> float:
        return sum(count * (count - 1) / 2 for count in Counter(labels).values())

    expected = pairs(first) * pairs(second) / pairs([0] * len(first))
    most = (pairs(first) + pairs(second)) / 2
    both = pairs(zip(first, second, strict=True))
    return 1.0 if most == expected else (both - expected) / (most - expected)


def _score(truth: Longs, division: Division | None) -> float:
    found = division.senses if division else np.zeros_like(truth)
    return adjusted_rand_index(truth[truth >= 0], found[truth >= 0])


def labelled_trials(path: Path, folder: Path) -> Iterator[Trial]:
    """One sentence is one document."""
    with lzma.open(path, "rt") as lines:
        rows = list(map(json.loads, lines))
    numbers = {sense: at for at, sense in enumerate(sorted({row["sense"] for row in rows}))}

    def trial(kind: str, chosen: list[dict[str, str]]) -> Trial:
        made = Trial((row["text"] for row in chosen), folder)
        starts = written_text(made.model.text).document_starts()
        for word in sorted({row["target"] for row in chosen}):
            senses = [numbers[row["sense"]] if row["target"] == word else -1 for row in chosen]
            documents = starts.searchsorted(made.places(word), "right") - 1
            made.cases.append(Case(word, kind, np.array(senses)[documents]))
        return made

    yield trial("All words in one corpus", rows)
    for word in sorted({row["target"] for row in rows}):
        yield trial("A corpus for each word", own := [row for row in rows if row["target"] == word])
        for rank, (sense, _) in enumerate(Counter(row["sense"] for row in own).most_common()):
            kind = "A rarer sense alone" if rank else "The commonest sense alone"
            yield trial(kind, [row for row in own if row["sense"] == sense])


def planted_trial(corpus: Path, folder: Path) -> Trial:
    documents, size = [], 0
    for _, document in CorpusFiles.find([corpus]).documents("", Monitor(on_warning=print)):
        if document.continues:
            documents[-1] += document.text
        elif size < _MOST_CHARACTERS:
            documents.append(document.text)
        else:
            break
        size += len(document.text)
    counts = Counter(word.lower() for text in documents for word in _ALONE.findall(text))
    random, senses = np.random.default_rng(0), _sense_counts(counts)
    renamed, kinds = _pseudo_words(counts, senses, random)
    truths = defaultdict[str, list[int]](list)

    def rename(match: re.Match[str]) -> str:
        if (word := match[0].lower()) not in renamed:
            return match[0]
        if not _ALONE.match(match.string, match.start()):
            return f"{word}x"
        name, sense = renamed[word].pop()
        truths[name].append(sense)
        return name

    trial = Trial([_LETTERS.sub(rename, text) for text in documents], folder)
    for name, kind in kinds.items():
        if len(trial.places(name)) == len(truths[name]):  # Some text may be set aside.
            trial.cases.append(Case(name, kind, np.array(truths[name])))
    plain = [word for word in senses if senses[word] == 1 and counts[word] >= _FEWEST_USES]
    for word in random.permutation(sorted({*plain} - {*renamed}))[:_PLAIN_WORDS].tolist():
        trial.cases.append(Case(word, "plain", np.zeros_like(trial.places(word))))
    return trial


def _sense_counts(counts: Counter[str]) -> dict[str, int]:
    """In WordNet, of the content words that the starter has."""
    lexicon, pack = rarevec.open_lexicon("wordnet"), language_pack("en")
    words = [word for word in counts if counts[word] >= 10 and word not in pack.rules.stop_words]
    senses = {word: lexicon.senses(word) for word in words if word in pack.starter()}
    return {word: count for word, count in senses.items() if count and len(word) > 3}


def _pseudo_words(
    counts: Counter[str], senses: dict[str, int], random: np.random.Generator
) -> tuple[dict[str, list[tuple[str, int]]], dict[str, str]]:
    """For each noun that is taken, a name and a sense for each use; and each name's kind."""
    starter, classes = rarevec.load_starter(), language_pack("en").word_classes
    assert classes is not None
    free = [w for w in senses if senses[w] <= 4 and classes[starter.find(w), WordClass.NOUN] > 180]
    invented = ("zq" + "".join(letters) for letters in product("bdkt", "aeiou", "lmnr", "aiu"))
    renamed, kinds = {}, {}
    for _ in range(100 * _PSEUDO_WORDS):
        if len(kinds) == _PSEUDO_WORDS:
            break
        share, is_new = _MIXTURES[len(kinds) // 2 % len(_MIXTURES)], len(kinds) % 2
        total = _FEWEST_USES * (_MOST_USES / _FEWEST_USES) ** random.random()
        sizes = round(share * total), round((1 - share) * total)
        choices = [
            [word for word in free if size <= counts[word] < 4 * size + 20] for size in sizes
        ]
        if not all(choices):
            continue
        pair = [str(random.choice(words)) for words in choices]
        if starter.similarity(*pair) > _UNRELATED:
            continue
        name = next(invented) if is_new else pair[0]
        kinds[name] = f"{'invented' if is_new else 'known'} {share:.0%}"
        for sense, (word, size) in enumerate(zip(pair, sizes, strict=True)):
            uses = [(name, sense)] * size + [(f"{word}x", 0)] * (counts[word] - size)
            renamed[word] = [uses[at] for at in random.permutation(len(uses))]
            free.remove(word)
    return renamed, kinds


def judged_pairs(trial: Trial, *, with_map: bool) -> Iterator[list[float]]:
    """As the clusters merge: 1, the signs of a pair, whether it differs, and its weight.

    Each word also counts as if the base lacked it, or only pseudo-words would be unknown.
    """
    finder = trial.finder
    for case, is_hidden in product(trial.cases, (False, True)):
        places, weight = trial.places(case.word), _LABELLED_WEIGHT if case.kind[0].isupper() else 1
        known = known_senses([case.word], finder.space, Glossary())
        for block in finder.clustered(known, -FAR / 2, Monitor()):
            if (with_map and not finder.has_map(block)) or not (
                is_hidden or known[case.word].word.any()
            ):
                continue
            clusters, knowledge = block.clusters, None if is_hidden else block.knowledge
            if with_map:
                clusters.merge(partial(clusters.odds, knowledge), DOUBTFUL_ODDS)
                finder.estimate([block])
            truth = case.truth[places.searchsorted(block.words[0].sample.places)]
            while (left := np.count_nonzero(clusters.passages)) > 1:
                signs = np.array((clusters.map_signs if with_map else clusters.signs)(knowledge))
                for one, other, differs in _pure_pairs(clusters, truth):
                    if left <= _MOST_CLUSTERS:
                        yield [1, *signs[:, 0, one, other], differs, weight / (left * (left - 1))]
                clusters.merge_likest(clusters.odds(knowledge), FAR / 2)


def _pure_pairs(clusters: Clusters, truth: Longs) -> Iterator[tuple[int, int, bool]]:
    counts = clusters.members[0] @ (truth[:, None] == np.unique(truth[truth >= 0]))
    is_pure = counts.max(axis=1) > _PURE * counts.sum(axis=1)
    pure = np.flatnonzero(is_pure & (clusters.passages[0] >= FEWEST_PASSAGES)).tolist()
    for one, other in combinations(pure, 2):
        yield one, other, bool(counts[one].argmax() != counts[other].argmax())


def logistic_regression(inputs: Doubles, targets: Doubles, weights: Doubles) -> Doubles:
    fitted = np.zeros(inputs.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-inputs @ fitted))
        curvature = (inputs.T * weights * chances * (1 - chances)) @ inputs
        fitted += np.linalg.solve(curvature, inputs.T @ (weights * (targets - chances)))
    return fitted


def print_labelled(trials: Iterable[Trial]) -> None:
    scores = defaultdict[str, list[float]](list)
    for trial in trials:
        for kind, own in trial.scores().items():
            scores[kind] += own
    print_header("People's labels", "Corpus", "Words", "Adjusted Rand index, or share left whole")
    for kind, own in scores.items():
        print_row(kind, len(own), f"{np.mean(own):.2f}")


def print_planted(corpora: Sequence[Path], folder: Path) -> None:
    mixtures = [f"{share:.0%}" for share in _MIXTURES]
    columns = *mixtures, "invented", "known", "plain"
    print_header("Pseudo-words, and plain words left whole (in adapting)", "Corpus", *columns)
    for corpus in corpora:
        trial = planted_trial(corpus, folder)
        both = trial.scores(), trial.scores(may_glance=True)
        means = [
            [np.mean([s for kind in own if column in kind for s in own[kind]]) for own in both]
            for column in columns
        ]
        print_row(corpus.name, *(f"{asked:.2f} ({adapting:.2f})" for asked, adapting in means))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("corpora", type=Path, nargs="*", help="English running text")
    arguments.add_argument("--fit", action="store_true")
    given = arguments.parse_args()
    with scratch_folder() as folder:
        labelled = labelled_trials(given.data.labelled("senses.jsonl.xz"), folder)
        if given.fit:
            trials = [*labelled, *(planted_trial(corpus, folder) for corpus in given.corpora)]
            for with_map in (False, True):
                pairs = np.array(
                    [p for trial in trials for p in judged_pairs(trial, with_map=with_map)]
                )
                print(logistic_regression(pairs[:, :-2], *pairs[:, -2:].T).round(2).tolist())
        else:
            print_labelled(labelled)
            print_planted(given.corpora, folder)


if __name__ == "__main__":
    main()
