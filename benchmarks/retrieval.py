"""The encoder and search, judged by people's labels: beside BM25, TF-IDF and a sentence encoder.

It needs sentence-transformers and scikit-learn.
"""

import json
import lzma
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression

import rarevec
from benchmarks import common, judged
from benchmarks.judged import Collection, interval
from benchmarks.text_peers import BagOfWords, minilm, mistyped, words_of
from rarevec.vectors.arrays import Doubles, Floats

LABELLED = "banking77", "medical-abstracts"
_SHOTS, _DRAWS = 8, 10
_INVERSE_PENALTY = 10
"""Of 1, 10 and 100, it suits the peers best."""

Ranker = Callable[[Sequence[str]], list[list[int]]]
Features = Floats | sparse.csr_array


def exported_encoder(corpus: Path, work: Path) -> Callable[[Sequence[str]], Floats]:
    common.run_rarevec("adapt", corpus, "--encoder", folder := work / "encoder")
    return StaticModel.from_pretrained(folder).encode


def unadapted(corpus: Path) -> rarevec.Project:
    """Its words have the starter's vectors, or none."""
    project = rarevec.Project()
    project.add_corpus(corpus)
    return project


def rankers(collection: Collection, work: Path, with_minilm: bool) -> Iterator[tuple[str, Ranker]]:
    texts, adapted = collection.texts, rarevec.adapt(collection.corpus)
    plain = unadapted(collection.corpus)

    def by_scores(score: Callable[[Sequence[str]], Floats]) -> Ranker:
        return lambda queries: np.argsort(-score(queries), kind="stable")[
            :, : judged.DEPTH
        ].tolist()

    def by_cosines(encode: Callable[[Sequence[str]], Floats]) -> Ranker:
        documents = encode(texts)
        return by_scores(lambda queries: encode(queries) @ documents.T)

    def by_search(project: rarevec.Project) -> Ranker:
        return lambda queries: [[hit.document for hit in project.search(q).hits] for q in queries]

    yield "BM25", by_scores(BagOfWords(texts).bm25)
    yield "Search", by_search(adapted)
    yield "Search, without adapting", by_search(plain)
    yield "Encoder", by_cosines(exported_encoder(collection.corpus, work))
    yield "Encoder, without adapting", by_cosines(plain.encoder().encode)
    words, vectors = BagOfWords(texts, words_of), adapted.vectors()
    yield "Sum of the adapted word vectors", by_cosines(lambda own: words.summed(vectors, own))
    if with_minilm:
        yield "MiniLM", by_cosines(minilm())


def print_retrieval(folders: Sequence[Path], with_minilm: bool) -> None:
    clean, slipped = defaultdict[str, list[Doubles]](list), defaultdict[str, list[Doubles]](list)
    for collection in map(Collection.read, folders):
        typed = mistyped(collection.queries, BagOfWords(collection.texts))
        with common.scratch_folder() as work:
            for name, rank in rankers(collection, work, with_minilm):
                clean[name].append(collection.ndcg(rank(collection.queries)))
                slipped[name].append(collection.ndcg(rank(typed)))
    columns = *(folder.name for folder in folders), "Mean", "Less BM25", "Lost to a typing error"
    common.print_header("nDCG@10 × 100", "Ranking", *columns)
    for name, scores in clean.items():
        gains, losses = (list(map(np.subtract, scores, o)) for o in (clean["BM25"], slipped[name]))
        means = (float(own.mean()) for own in scores)
        common.print_row(name, *means, *map(_with_interval, (scores, gains, losses)))
    for name in ("Search", "Encoder"):
        gains = list(map(np.subtract, clean[name], clean[f"{name}, without adapting"]))
        print(f"{name}: owed to adapting, {_with_interval(gains)}")


def _with_interval(per_query: Sequence[Doubles]) -> str:
    mean = np.mean([scores.mean() for scores in per_query])
    return "{:.1f} ({:.1f} to {:.1f})".format(mean, *interval(*per_query))


def few_shot_accuracies(vectors: Features, labels: Sequence[str]) -> Doubles:
    """Of logistic regression on a few texts of each class, for each of the same random draws."""
    classes, rng, accuracies = np.array(labels), np.random.default_rng(0), []
    members = [np.flatnonzero(classes == name) for name in np.unique(classes)]
    for _ in range(_DRAWS):
        taught = np.concatenate([rng.choice(own, _SHOTS, replace=False) for own in members])
        model = LogisticRegression(C=_INVERSE_PENALTY).fit(vectors[taught], classes[taught])
        accuracies.append(100 * np.delete(model.predict(vectors) == classes, taught).mean())
    return np.array(accuracies)


def text_vectors(corpus: Path, texts: list[str], work: Path) -> Iterator[tuple[str, Features]]:
    """All see every text, and no label."""
    yield "Encoder", exported_encoder(corpus, work)(texts)
    yield "Encoder, without adapting", unadapted(corpus).encoder().encode(texts)
    yield "TF-IDF", BagOfWords(texts).tf_idf()
    words, starter = BagOfWords(texts, words_of), rarevec.load_starter()
    yield "Starter: mean of the words", words.summed(starter, texts, by_rarity=False)
    yield "Starter: weighted by rarity", words.summed(starter, texts)


def print_classification(data: common.Data, with_minilm: bool) -> None:
    cells = defaultdict[str, list[str]](list)
    for name in LABELLED:
        with lzma.open(corpus := data.labelled(f"{name}.jsonl.xz")) as file:
            records = list(map(json.loads, file))
        texts, labels = ([record[key] for record in records] for key in ("text", "label"))
        with common.scratch_folder() as work:
            peer = [("MiniLM", minilm()(texts))] if with_minilm else []
            for kind, vectors in [*text_vectors(corpus, texts, work), *peer]:
                found = few_shot_accuracies(vectors, labels)
                margin = stats.sem(found) * stats.t.ppf(0.975, _DRAWS - 1)
                cells[kind].append(f"{found.mean():.1f} ± {margin:.1f}")
    common.print_header(f"Accuracy with {_SHOTS} texts of each class, %", "Vectors", *LABELLED)
    for kind, row in cells.items():
        common.print_row(kind, *row)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--no-minilm", action="store_true", help="It takes the longest by far.")
    arguments = parser.parse_args()
    folders = [arguments.data.folder / "retrieval" / name for name in judged.NAMES]
    print_retrieval(folders, not arguments.no_minilm)
    print_classification(arguments.data, not arguments.no_minilm)


if __name__ == "__main__":
    main()
