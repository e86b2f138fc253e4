"""One training run in a process of its own, from text to saved vectors, for `training_speed`.

It prints the seconds of training alone, and the peak memory, as JSON. Each contender runs at its
own default learning rate; all other settings are the same.
"""

import json
import sys
import time
from pathlib import Path
from typing import NamedTuple

WINDOW, NEGATIVES, MIN_COUNT, SAMPLE = 10, 5, 5, 1e-3


class Run(NamedTuple):
    contender: str
    objective: str
    text: str
    out: str
    dim: int = 100
    threads: int = 2
    init: str = "one-hot"


def run_rarevec(run: Run) -> float:
    """Training counts everything between the encoded corpus and the finished vectors."""
    import rarevec

    settings = rarevec.TrainingSettings(
        objective=rarevec.Objective(run.objective),
        init=rarevec.Init(run.init),
        negatives=NEGATIVES,
        dim=run.dim,
        window=WINDOW,
        epochs=1,
        min_count=MIN_COUNT,
        sample=SAMPLE,
        threads=run.threads,
    )
    corpus = rarevec.read_corpus(run.text)
    start = time.perf_counter()
    vectors = rarevec.train(corpus, settings)
    seconds = time.perf_counter() - start
    rarevec.write_vectors(vectors, run.out)
    return seconds


def run_gensim(run: Run) -> float:
    """Training leaves out the counting of words and the building of the tree."""
    from gensim.models import Word2Vec

    is_softmax = run.objective == "softmax"
    model = Word2Vec(
        sg=1,
        hs=int(is_softmax),
        negative=0 if is_softmax else NEGATIVES,
        vector_size=run.dim,
        window=WINDOW,
        min_count=MIN_COUNT,
        sample=SAMPLE,
        workers=run.threads,
    )
    model.build_vocab(corpus_file=run.text)
    start = time.perf_counter()
    model.train(corpus_file=run.text, total_words=model.corpus_total_words, epochs=1)
    seconds = time.perf_counter() - start
    model.wv.save_word2vec_format(run.out)
    return seconds


def run_fasttext(run: Run) -> float:
    """Without subwords. Training includes the counting of words, which cannot be timed apart."""
    import fasttext

    start = time.perf_counter()
    model = fasttext.train_unsupervised(
        run.text,
        model="skipgram",
        loss="hs" if run.objective == "softmax" else "ns",
        neg=NEGATIVES,
        dim=run.dim,
        ws=WINDOW,
        epoch=1,
        minCount=MIN_COUNT,
        t=SAMPLE,
        maxn=0,
        thread=run.threads,
        verbose=0,
    )
    seconds = time.perf_counter() - start
    with Path(run.out).open("w", encoding="utf-8") as out:
        for word, vector in zip(model.words, model.get_input_matrix().tolist(), strict=False):
            out.write(f"{word} {' '.join(f'{value:.5g}' for value in vector)}\n")
    return seconds


def peak_megabytes() -> float:
    """From /proc, because `getrusage` counts the parent's memory too."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


if __name__ == "__main__":
    asked = Run(*json.loads(sys.argv[1]))
    contenders = {"RareVec": run_rarevec, "gensim": run_gensim, "fastText": run_fasttext}
    print(json.dumps([contenders[asked.contender](asked), peak_megabytes()]))
