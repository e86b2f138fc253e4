import os
import random
import subprocess
import sys

from rarevec.corpus.encoder import LINE_END, Encoder
from rarevec.text.words import tokenize

PIECES = [*"aBc19_-'&.,+#<>/ \n\t\0!(Éß中’\u00a0\u0301\u00ad\u200b\u200dİ", "<unk>", "</s>", "U.S"]


def test_the_compiled_encoder_agrees_with_tokenize():
    chance, encoder = random.Random(0), Encoder(tokenize)
    for _ in range(500):
        text = "".join(chance.choices(PIECES, k=chance.randrange(80)))
        ids, words = encoder.encode(text).ids, list(encoder.ids)
        found = " ".join("\n" if n == LINE_END else words[n] for n in ids).split("\n")
        expected = map(tokenize, text.split("\n"))
        assert list(filter(None, map(str.split, found))) == list(filter(None, expected)), text


def test_the_first_run_after_installing(tmp_path):
    """Nothing is compiled yet, and no garbage collection happens to release what numba holds."""
    script = (
        "import gc; gc.disable(); from rarevec.corpus.encoder import Encoder; "
        "encoder = Encoder(str.split); encoder.encode('a'); print(encoder.encode('b a').ids)"
    )
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=env).strip() == b"[1 0]"
