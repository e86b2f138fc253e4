import os
import random
import subprocess
import sys

from rarevec.corpus.encoder import LINE_END, Chunker, Encoder
from rarevec.text.words import tokenize

PIECES = [*"aBc19_-'&.,+#<>/ \n\t\0!(Éß中’\u00a0\u0301\u00ad\u200b\u200dİ", "<unk>", "</s>", "U.S"]


def test_the_compiled_encoder_agrees_with_tokenize():
    chance, chunker, encoder = random.Random(0), Chunker(), Encoder(tokenize)
    for _ in range(500):
        text = "".join(chance.choices(PIECES, k=chance.randrange(80)))
        ids, words = encoder.encode(chunker.cut(text)).ids, list(encoder.ids)
        found = " ".join("\n" if n == LINE_END else words[n] for n in ids).split("\n")
        expected = map(tokenize, text.split("\n"))
        assert list(filter(None, map(str.split, found))) == list(filter(None, expected)), text


def test_a_chunk_keeps_its_number_as_the_table_grows_and_whatever_ends_it():
    chunker, words = Chunker(), [f"w{number}" for number in range(1000)]
    assert chunker.cut(" ".join(words)).fresh == words
    again = chunker.cut("., ".join(words).upper())
    assert (again.numbers.tolist(), again.fresh) == (list(range(1000)), [])


def test_the_first_run_after_installing(tmp_path):
    """Nothing is compiled yet, and no garbage collection happens to release what numba holds."""
    script = (
        "import gc; gc.disable(); from rarevec.corpus.encoder import Chunker, Encoder; "
        "cut, encode = Chunker().cut, Encoder(str.split).encode; "
        "encode(cut('a')); print(encode(cut('b a')).ids)"
    )
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=env).strip() == b"[1 0]"
