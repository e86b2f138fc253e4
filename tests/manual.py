"""The manual's pages, their examples, and the files that those name."""

import json
import random
import re
from pathlib import Path

import numpy as np

import rarevec
from tests.comparison import halves

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
DRUGS = ["apixaban", "warfarin", "heparin", "drug", "blood", "clot", "dose", "patient"]
ANIMALS = ["otter", "heron", "river", "marsh", "salt", "fish", "reed", "water"]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


def run_examples(examples, capsys):
    namespace = {}
    for example in examples:
        exec(example, namespace)
        assert capsys.readouterr().out.strip()


def write_example_files(write):
    """Into the working folder, which must be that of `write`."""
    chance = random.Random(0)
    texts = [" ".join(chance.choices(topic, k=12)) + "." for topic in [DRUGS, ANIMALS] * 30]
    records = (json.dumps({"title": text[:20], "text": text}) for text in texts)
    content = "\n".join(records).replace("apixaban", "apixaban zorvex")
    for name in ("papers/a.jsonl", "corpus/a.jsonl", "my-texts/a.jsonl"):
        write(name, content)
    write("1990s.txt", halves.text(0, count=150))
    write("2020s.txt", halves.text(1, traded=True, count=150))
    rows = (
        f"{1990 + at % 30},{('Green', 'Liberal')[at % 4 // 2]},{text}"
        for at, text in enumerate(texts)
    )
    write("speeches.csv", "\n".join(["year,party,text", *rows]))
    write("notes.txt", "An otter.")
    write("drugs.txt", "apixaban\nzorvex\n")
    pairs = list(zip(DRUGS + ANIMALS, DRUGS[1:] + ANIMALS[::-1] + DRUGS[:1], strict=True))
    for name in ("pairs.csv", "card-660.tsv"):
        write(name, "".join(f"{a}\t{b}\t{n % 7}\n" for n, (a, b) in enumerate(pairs)))
    base = rarevec.Vectors(DRUGS[1:] + ANIMALS, np.random.default_rng(0).normal(size=(15, 8)))
    for name in ("base.bin", "glove.txt"):
        rarevec.write_vectors(base, name)
