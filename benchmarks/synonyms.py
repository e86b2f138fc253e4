"""What the default synonym file does to nDCG@10 in Lucene, and whether the trial agrees."""

import argparse
import json
import lzma
from collections.abc import Mapping, Sequence
from pathlib import Path

import rarevec
from benchmarks.common import print_header, print_row, run_rarevec, scratch_folder
from benchmarks.judged import DEPTH, Collection, interval
from rarevec.terms.trial import try_query
from rarevec.terms.trial_search import trial_search
from tests.terms.lucene import STOCK, Lucene, running_lucene, solr_chain


def by_titles(corpus: Path, work: Path) -> Collection:
    """Each text's first line is a query, which only the rest of that text answers."""
    with lzma.open(corpus) as file:
        titles, texts = zip(*(json.loads(row)["text"].split("\n", 1) for row in file), strict=True)
    path = work / f"without-titles-{corpus.stem}"
    path.write_text("\n".join(json.dumps({"text": text}) for text in texts))
    queries = [" ".join(title.lower().split()) for title in titles]
    return Collection(path, list(texts), queries, [{at: 1} for at in range(len(texts))])


def measure(name: str, collection: Collection, lucene: Lucene) -> None:
    run_rarevec("synonyms", collection.corpus, "-o", file := lucene.folder / "synonyms.txt")
    text, queries = file.read_text("utf-8"), collection.queries
    rules = sum(line[:1] not in "#" for line in text.splitlines())
    for analyzer, chain in ("Stock", STOCK), ("The file's", solr_chain(text)):
        lucene.index(collection.texts, chain)
        lucene.use(chain, synonyms=False)
        old = lucene.search(queries, len(collection.texts))
        lucene.use(chain)
        new = lucene.search(queries, len(collection.texts))
        changed = sum(old[query][:DEPTH] != new[query][:DEPTH] for query in queries)
        before, after = (collection.ndcg(map(found.__getitem__, queries)) for found in (old, new))
        print_row(
            *(name, rules, analyzer, f"{changed} of {len(queries)}"),
            *(f"{scores.mean():.2f}" for scores in (before, after)),
            f"{(after - before).mean():+z.2f}",
            "{:+z.2f} to {:+z.2f}".format(*interval(after - before)),
            count_agreeing(collection, old, new) if chain is STOCK else "",
        )


def count_agreeing(collection: Collection, *found: Mapping[str, Sequence[int]]) -> int:
    """The queries whose trial has Lucene's first pages and numbers of documents."""
    search = trial_search(rarevec.read_corpus(collection.corpus), rarevec.Monitor())
    groups, agreeing = rarevec.find_synonyms(collection.corpus), 0
    for query in collection.queries:
        trial, (old, new) = try_query(search, query, groups), (own[query] for own in found)
        pages = [[hit.document for hit in page] for page in (trial.before, trial.after)]
        counts = [trial.found, trial.found + trial.added - trial.lost]
        agreeing += pages == [old[:DEPTH], new[:DEPTH]] and counts == [len(old), len(new)]
    return agreeing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="+", type=Path, help="Folders in BEIR's layout.")
    parser.add_argument("--titles", type=Path, help=by_titles.__doc__)
    arguments = parser.parse_args()
    columns = "Live rules", "Analyzer", "Queries changed", "Without", "With", "Difference"
    print_header("nDCG@10 in Lucene", "Collection", *columns, "95% interval", "Trials as Lucene's")
    with scratch_folder() as work, running_lucene(work) as lucene:
        judged = {folder.name: Collection.read(folder) for folder in arguments.collections}
        for name, collection in judged.items():
            measure(name, collection, lucene)
        if arguments.titles:
            measure("Titles", by_titles(arguments.titles, work), lucene)


if __name__ == "__main__":
    main()
