"""The figures that the two papers print. They are shown beside ours, and never used otherwise."""

import re

from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.tables import HIGHER, Figure

LI_NOTE = (
    "Published rows are from Li et al. (2021), who used other data: all of Wikipedia, and Baidu."
)
SERGIENYA_NOTE = (
    "Published rows are from Sergienya and Schütze (2015), who used other data: 2.4 billion "
    "tokens. They mark only gains."
)

# A set is known by its size together with a part of a name that its file usually has.
_SETS = {
    "RG": ((65,), "rg|rubenstein"),
    "MC": ((30,), "mc|miller"),
    "MEN": ((3000,), "men"),
    "WS": ((353,), "353|ws|combined"),
    "RW": ((2034,), "rw|rare"),
    "SL": ((999,), "simlex"),
    "Card-660": ((660,), "card|dataset"),
    "UMNSRS": ((566,), "umnsrs"),
    "MayoSRS": ((101,), "mayo"),
    "wordsim-240": ((240,), "240"),
    "wordsim-296": ((296, 297), "29[67]"),
}

# Tables 1 and 2 of Li et al.: Spearman's correlation × 100, and the percentage of missed pairs.
_LI_TABLES: dict[tuple[str, ...], dict[str, tuple[tuple[float, float], ...]]] = {
    ("RW", "Card-660", "UMNSRS", "MayoSRS"): {
        "CBOW": ((35.5, 14), (2.2, 54), (15.9, 19), (11.9, 64)),
        "FastText": ((38.8, 3), (20.4, 5), (17.6, 14), (14.4, 34)),
        "FCM": ((39.5, 3), (24.2, 5), (18.8, 14), (13.7, 34)),
        "SemLand": ((40.0, 0), (33.2, 39), (20.1, 15), (10.9, 29)),
        "Align": ((42.0, 0), (32.5, 39), (22.4, 15), (14.5, 29)),
        "ELMo": ((44.8, 0), (20.2, 0), (17.2, 0), (7.8, 0)),
        "BERT": ((20.7, 0), (16.2, 0), (8.8, 0), (7.7, 0)),
        "fine": ((44.8, 0), (41.5, 0.75), (37.3, 0), (22.9, 0)),
    },
    ("wordsim-240", "wordsim-296"): {
        "CBOW": ((34.5, 4), (26.1, 11)),
        "CWE": ((35.5, 0), (38.2, 0.3)),
        "cw2vec": ((42.5, 0), (43.4, 0.3)),
        "ELMo": ((6.0, 0), (14.6, 0)),
        "BERT": ((15.9, 0), (29.7, 0)),
        "fine": ((44.0, 0), (47.2, 0)),
    },
}

# Table 1 of Sergienya and Schütze, by θ. A star marks a significant gain over one-hot.
_SERGIENYA_SETS = ("RG", "MC", "MEN", "WS", "RW", "SL")
_SERGIENYA_TABLE = {
    "one-hot": {
        10: " 38.93  16.67  40.70  35.17  20.69   8.97",
        20: " 42.17  25.21  50.21  43.74  26.58  13.62",
        50: " 56.01  42.35  60.22  54.10  32.16  20.01",
        100: "67.47  61.33  65.14  59.87  35.19  24.06",
    },
    "mixed, BINARY": {
        10: "*56.54  35.96 *43.76  34.21 *24.81 *18.30",
        20: "*59.08 *46.66  52.05  41.44 *29.48 *20.85",
        50: "*63.20 *52.35  58.21  43.14  31.32 *24.19",
        100: "68.33  61.70  61.69  48.25  33.29 *26.74",
    },
    "separate, BINARY": {
        10: " 47.06  32.10 *45.56 *40.93  20.85 *13.76",
        20: " 45.31  35.22 *52.38  47.53  26.93 *16.86",
        50: " 51.07  37.45  53.80  44.88  29.16 *22.45",
        100: "52.50  35.94  55.23  44.89  30.22  24.66",
    },
    "mixed, PPMI": {
        10: "*56.87 *37.31 *48.05  38.41 *25.53 *19.70",
        20: "*59.08 *47.51 *54.88  43.31 *29.78 *21.84",
        50: "*64.90 *55.27  60.51  45.76  32.05 *25.11",
        100: "71.08  68.14  63.05  48.66  33.25 *27.13",
    },
    "separate, PPMI": {
        10: "*51.94 *46.52 *50.49 *47.54  23.12 *15.59",
        20: "*50.32 *45.17 *56.42 *53.19 *28.51 *19.23",
        50: "*64.36 *56.75  61.04  55.55  30.25 *21.60",
        100: "58.37  52.33  60.74  55.49  30.49  22.60",
    },
}


def label(method: str) -> str:
    return f"published: {method}"


def by_li(pair_set: PairSet) -> dict[str, Figure]:
    """Each method's figure. Their own is "fine". There are none for a set that they did not use."""
    name = _recognise(pair_set)
    return {
        method: Figure(row[sets.index(name)][0], missed_percent=row[sets.index(name)][1])
        for sets, table in _LI_TABLES.items()
        if name in sets
        for method, row in table.items()
    }


def by_sergienya(pair_set: PairSet, input_name: str, theta: int) -> Figure | None:
    name, line = _recognise(pair_set), _SERGIENYA_TABLE[input_name].get(theta)
    if line is None or name not in _SERGIENYA_SETS:
        return None
    printed = line.split()[_SERGIENYA_SETS.index(name)]
    return Figure(float(printed.lstrip("*")), 2, mark=HIGHER if "*" in printed else "")


def _recognise(pair_set: PairSet) -> str:
    for name, (sizes, pattern) in _SETS.items():
        if len(pair_set.pairs) in sizes and re.search(pattern, pair_set.name, re.IGNORECASE):
            return name
    return ""
