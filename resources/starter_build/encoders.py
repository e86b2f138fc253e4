"""The pretrained sentence encoders that teach the starters. Only this module needs torch."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from rarevec import Monitor
from rarevec.vectors.arrays import Floats, unit

MPNET = "sentence-transformers/all-mpnet-base-v2"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
LABSE = "sentence-transformers/LaBSE"
MULTILINGUAL_MPNET = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"

_MOST_TOKENS = 48
_TOKENS_PER_BATCH = 1536


def encode(name: str, texts: Sequence[str], work: Path, monitor: Monitor) -> Floats:
    """A unit vector for each text. They are kept in `work`, so each text is encoded only once."""
    path = work / f"{name.rpartition('/')[2]}.sqlite"
    with closing(sqlite3.connect(path, timeout=600)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS encoded (text TEXT PRIMARY KEY, vector BLOB)")
        kept = dict(database.execute("SELECT text, vector FROM encoded"))
        new = [text for text in dict.fromkeys(texts) if text not in kept]
        for rows in _encode_in_batches(name, new, monitor) if new else ():
            kept |= rows
            with database:
                database.executemany("REPLACE INTO encoded VALUES (?, ?)", rows.items())
    values = np.frombuffer(b"".join(kept[text] for text in texts), np.float16)
    return unit(values.astype(np.float32).reshape(len(texts), -1))


def _encode_in_batches(name: str, texts: list[str], monitor: Monitor) -> Iterator[dict[str, bytes]]:
    """A text's vector is the mean over its tokens. Texts of one length need no padding."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(name, dtype=torch.bfloat16)
    tokens = AutoTokenizer.from_pretrained(name)(texts, truncation=True, max_length=_MOST_TOKENS)
    by_length: defaultdict[int, list[tuple[str, list[int]]]] = defaultdict(list)
    for text, ids in zip(texts, tokens["input_ids"], strict=True):
        by_length[len(ids)].append((text, ids))
    done = 0
    for length, group in sorted(by_length.items()):
        for start in range(0, len(group), size := _TOKENS_PER_BATCH // length):
            monitor.report(f"Encoding with {name}", done, len(texts), "texts")
            batch = dict(group[start : start + size])
            with torch.inference_mode():
                states = model(input_ids=torch.tensor(list(batch.values()))).last_hidden_state
            means = states.float().mean(dim=1).numpy().astype(np.float16)
            done += len(batch)
            yield {text: mean.tobytes() for text, mean in zip(batch, means, strict=True)}
