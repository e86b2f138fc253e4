"""Texts of invented topics, of which some words trade names."""

from itertools import product

import numpy as np

_NAMES = ["".join(each) for each in product("bdfgk", "aeiou", "lmnr", "aeiou", "pt")]
TOPICS = [_NAMES[start : start + 15] for start in range(0, 120, 15)]
TRADED = {TOPICS[at][0]: TOPICS[at ^ 1][0] for at in range(4)}


def lines(seed, *, traded=False, shares=None, count=700):
    random, names = np.random.default_rng(seed), TRADED if traded else {}
    topics = random.choice(len(TOPICS), count, p=shares)
    made = ([names.get(w, w) for w in random.choice(TOPICS[at], 12).tolist()] for at in topics)
    return [" ".join(words).capitalize() + "." for words in made]


def text(seed, **changes):
    return "\n".join(lines(seed, **changes))


def topic_of(word):
    return next(topic for topic in TOPICS if word in topic)


MOVED, STEADY = TOPICS[0][0], TOPICS[5][0]


def years_rows(count=25):
    """A document for each year from 1970 to 2009. From 1990 on, the names are traded."""
    return [
        (year, ("Red", "Green")[year % 2], " ".join(lines(year, traded=year >= 1990, count=count)))
        for year in range(1970, 2010)
    ]


def years_table(rows=None):
    return "year,party,text\n" + "".join(f"{y},{p},{t}\n" for y, p, t in rows or years_rows())
