"""What the default synonym file does to nDCG@10 in Lucene, on collections with judged queries."""

import argparse
from pathlib import Path

from benchmarks.common import print_header, print_row, run_rarevec, scratch_folder
from benchmarks.judged import DEPTH, Collection, interval
from tests.terms.lucene import STOCK, running_lucene, solr_chain


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("collections", nargs="+", type=Path, help="Folders in BEIR's layout.")
    folders = arguments.parse_args().collections
    columns = "Live rules", "Analyzer", "Queries changed", "Without", "With", "Difference"
    print_header("nDCG@10 in Lucene", "Collection", *columns, "95% interval")
    with scratch_folder() as work, running_lucene(work) as lucene:
        for folder in folders:
            collection = Collection.read(folder)
            run_rarevec("synonyms", collection.corpus, "-o", work / "synonyms.txt")
            text = (work / "synonyms.txt").read_text("utf-8")
            rules = sum(line[:1] not in "#" for line in text.splitlines())
            for name, chain in ("Stock", STOCK), ("The file's", solr_chain(text)):
                lucene.index(collection.texts, chain)
                rankings = []
                for synonyms in (False, True):
                    lucene.use(chain, synonyms=synonyms)
                    found = lucene.search(collection.queries, DEPTH)
                    rankings.append([found[query] for query in collection.queries])
                changed = sum(old != new for old, new in zip(*rankings, strict=True))
                before, after = map(collection.ndcg, rankings)
                print_row(
                    *(folder.name, rules, name, f"{changed} of {len(before)}"),
                    *(f"{scores.mean():.2f}" for scores in (before, after)),
                    f"{(after - before).mean():+z.2f}",
                    "{:+z.2f} to {:+z.2f}".format(*interval(after - before)),
                )


if __name__ == "__main__":
    main()
