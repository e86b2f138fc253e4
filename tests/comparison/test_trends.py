"""Following words through groups, on generated text whose truth is known."""

import csv
import re

import numpy as np
import pytest

import rarevec
from rarevec import Monitor, RareVecError, ReadOptions
from rarevec.comparison.frequencies import compare_rates
from rarevec.comparison.intervals import mean_bounds, rate_bounds, share_bounds
from tests.adaptation.homonyms import Homonyms
from tests.adaptation.world import World
from tests.comparison.halves import MOVED, STEADY, TOPICS, TRADED, topic_of, years_rows, years_table

NO_STARTER = ReadOptions(language="sv")


@pytest.fixture
def follow(write):
    def follow(words, rows=None, name="talk.csv", **given):
        table = write(name, years_table(rows))
        return rarevec.trend(table, words, **{"by": "year", "options": NO_STARTER} | given)

    return follow


def test_a_planted_change_is_found_in_its_period_with_each_periods_own_evidence(follow):
    old, new = topic_of(MOVED)[1], topic_of(TRADED[MOVED])[1]
    found = follow([MOVED, STEADY], bin=10, near=[old, new], options=None, senses=False)
    moved, steady = found.words
    assert [group.name for group in moved.groups if group.is_changed] == ["1990–1999"]
    assert not any(group.is_changed for group in steady.groups)
    assert [group.change > 0.5 for group in moved.groups[1:]] == [False, True, False]
    rows = years_rows()
    for at, group in enumerate(moved.groups):
        meant, other = (old, new) if at < 2 else (new, old)
        assert set(group.neighbours) < {*topic_of(meant), TRADED[MOVED]}
        assert group.nearness[meant].low > 0.5 > group.nearness[other].high
        tokens = re.findall(
            r"\w+", " ".join(row[2] for row in rows[10 * at : 10 * at + 10]).lower()
        )
        assert (group.uses, group.tokens) == (tokens.count(MOVED), len(tokens))
        for example in group.examples:
            year, party, text = rows[int(dict(example.columns)["year"]) - 1970]
            assert example.columns == (("year", str(year)), ("party", party))
            assert example.text in re.findall(r"\w[^.]+\.", text)
    assert "4 groups of talk.csv" in found.method
    assert "40 documents with 12,000 running words" in found.method


def test_groups_of_one_document_have_intervals_and_show_the_change(follow):
    [word] = follow(MOVED).words
    assert [group.name for group in word.groups if group.is_changed] == ["1990"]
    assert all(g.per_million.low <= g.per_million.value < g.per_million.high for g in word.groups)
    assert "With 1 document" in max(word.groups, key=lambda group: group.uses).reason


def test_shuffled_periods_claim_few_changes_and_their_intervals_cover(follow):
    years, parties, texts = zip(*years_rows(), strict=True)
    rows = list(zip(np.random.default_rng(0).permutation(years), parties, texts, strict=True))
    words = follow(np.ravel(TOPICS).tolist(), rows, bin=5, near=TOPICS[0][1]).words
    assert np.mean([any(group.is_changed for group in word.groups) for word in words]) <= 0.05
    uses = [(word, group) for word in words for group in word.groups]
    rates = [g.per_million.low <= word.per_million <= g.per_million.high for word, g in uses]
    near = [e.low <= w.nearness[to] <= e.high for w, g in uses for to, e in g.nearness.items()]
    assert 0.9 <= np.mean(rates) <= 0.985
    assert 0.9 <= np.mean(near) <= 0.985


@pytest.mark.parametrize("size", [1, 8, 60])
def test_intervals_cover_the_truth_of_bursty_documents(size):
    random, groups = np.random.default_rng(size), np.arange(20).repeat(size)
    covered = []
    for _ in range(60):
        tokens = random.integers(2000, 8000, len(groups))
        uses = random.poisson(tokens * 1e-3 * random.gamma(0.7, 1 / 0.7, len(groups)))
        units = np.arange(len(groups)).repeat(uses)
        values = random.normal(0, 0.5, len(groups))[units] + random.normal(size=len(units))
        pairs = (
            (rate_bounds(uses, tokens, groups), 1e-3),
            (mean_bounds(values, units, groups), 0),
            (share_bounds((values > 0).astype(float), units, groups), 0.5),
        )
        covered.append(
            [
                ((b.lows <= truth) & (truth <= b.highs))[~np.isnan(b.values)].mean()
                for b, truth in pairs
            ]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.945] * 3, abs=0.045)


def test_a_burst_is_no_difference_in_frequency_and_a_habit_is():
    random, is_first = np.random.default_rng(0), np.arange(60) < 20
    tokens = random.integers(2000, 8000, 60)
    uses = random.poisson(tokens * 1e-3 * random.gamma(0.5, 2, (2000, 60)))
    uses[0], uses[1] = 200 * (np.arange(60) == 3), 2 * is_first
    found = compare_rates(uses, tokens, is_first)
    assert found.p_values[0] > 0.05 > 1e-6 > found.p_values[1]
    assert 0.015 < np.mean(found.p_values[2:] < 0.05) < 0.06
    assert 0.9 < np.mean((found.lows[2:] < 0) & (found.highs[2:] > 0)) < 0.98


def test_a_one_sided_word_and_a_phrase_are_compared(write):
    rows = [(y, p, f"{t} {'Red otter ' * (p == 'Red')}salt marsh {y}.") for y, p, t in years_rows()]
    table = write("talk.csv", years_table(rows))
    found = rarevec.compare(
        table, by="party", where="year>=1980", words="Salt marsh", options=NO_STARTER
    )
    words = {word.term: word for word in found.words}
    assert [side.uses for side in words["salt marsh"].sides] == [15, 15]
    otter = words["otter"]
    assert [side.uses for side in otter.sides] == [0, 15]
    assert otter.is_frequency_significant
    assert otter.log_ratio.high < 0
    assert "no use in “party: Green”" in otter.reason
    assert ("party", "Red") in otter.sides[1].examples[0].columns
    assert "year>=1980" in found.method


def test_the_order_of_rows_changes_nothing(follow):
    def unplaced(rows, name):
        records = follow(MOVED, rows, name, bin=10, near=STEADY).records()
        return re.sub(r"row \d+", "", str(records))

    rows = [*years_rows(), (2001, "Red", years_rows()[0][2])]
    assert unplaced(rows, "a/talk.csv") == unplaced(rows[::-1], "b/talk.csv")


def test_the_space_is_learned_once(write):
    table, stages = write("talk.csv", years_table()), []
    monitor = Monitor(lambda progress: stages.append(progress.stage))
    for learns, given in ((True, {"by": "party"}), (False, {"by": "year", "where": "party=Red"})):
        stages.clear()
        rarevec.trend(table, MOVED, options=NO_STARTER, monitor=monitor, **given)
        assert ("Learning word vectors" in stages) == learns


def test_uses_are_those_of_a_plain_count_unless_forms_are_asked_for(write):
    said = "Salt marsh, salt marshes and a salt-marsh. SALT MARSH. Salt, marsh. An otter. Otters."
    table = write("talk.csv", f'year,text\n1990,"{said}"\n1990,"{said}"\n2000,No such thing.\n')
    words = "salt marsh", "otter", "otter|marsh|salt marsh", "heron"
    plain, wide = (rarevec.trend(table, words, by="year", forms=on).words for on in (False, True))
    assert [word.uses for word in plain] == [4, 2, 8, 0]
    assert wide[0].forms == {"salt marsh": 4, "salt marshes": 2, "salt-marsh": 2}
    assert wide[1].forms == {"otter": 2, "otters": 2}
    unused = plain[0].groups[1]
    assert (unused.uses, unused.per_million.low, unused.reason) == (
        0,
        0,
        "This group never uses it.",
    )
    assert unused.per_million.high > 0
    assert plain[3].verdict == "The corpus never uses “heron”."


def test_each_sense_has_its_share_in_each_group(tmp_path):
    planted = Homonyms(World(tmp_path), tmp_path / "lines.jsonl")
    topics = planted.topics["salt lick"]
    with (table := tmp_path / "talk.csv").open("w", newline="") as out:
        rows = [(topics.get(at, 8 + at % 2), line) for at, line in enumerate(planted.lines)]
        csv.writer(out).writerows([("topic", "text"), *rows])
    [word] = rarevec.trend(table, "salt lick", by="topic", vectors=planted.base).words
    assert [sense.uses for sense in word.senses] == [40, 25]
    assert [[share.value for share in group.senses] for group in word.groups] == [[1, 0], [0, 1]]
    assert set(word.senses[0].neighbours).isdisjoint(word.senses[1].neighbours)


@pytest.mark.parametrize(
    ("cells", "given", "names"),
    [
        (["10", "9", "-1", "2.5"], {}, ["-1", "2.5", "9", "10"]),
        (["1950s", "unknown", "2000s", "1890s"], {}, ["1890s", "1950s", "2000s", "unknown"]),
        (["2.1.2020", "31.12.2019", "1.2.2020"], {}, ["31.12.2019", "2.1.2020", "1.2.2020"]),
        (
            ["1/2/2020", "12/31/19", "Mar 5, 2020"],
            {"bin": "month"},
            ["2019-12", "2020-01", "2020-03"],
        ),
        (["1999-12-31", "2000-01-01T10:00", "1990.0"], {"bin": 10}, ["1990–1999", "2000–2009"]),
        (["b", "Ärger", "Part 10", "part 2"], {}, ["Ärger", "b", "part 2", "Part 10"]),
        (
            ["1961", "1975", "1983"],
            {"bin": 10, "groups": ["1980s", "1960"]},
            ["1960–1969", "1980–1989"],
        ),
        (
            ["1980-06-01", "1981-01-01", "1979-01-01"],
            {"where": "when<=1980"},
            ["1979-01-01", "1980-06-01"],
        ),
        (["a", "b", "c", "d"], {"where": ["When != A|c"]}, ["b", "d"]),
    ],
)
def test_groups_are_in_natural_order(write, cells, given, names):
    table = write(
        "talk.csv", "when,text\n" + "".join(f'"{c}",An otter swims here.\n' for c in cells)
    )
    assert (
        list(rarevec.trend(table, "heron", by="when", options=NO_STARTER, **given).names) == names
    )


def test_files_and_subfolders_are_groups(write):
    paths = [write(f"texts/{year}.txt", text) for year, _, text in years_rows(150)[29::-10]]
    for corpus, ending in ((paths, ".txt"), (paths[0].parent, "")):
        [word] = rarevec.trend(corpus, MOVED, options=NO_STARTER).words
        assert [g.name for g in word.groups] == [f"{year}{ending}" for year in (1979, 1989, 1999)]
        assert [group.is_changed for group in word.groups] == [False, False, True]


def test_the_table_has_a_row_for_each_word_and_group(follow, tmp_path):
    found = follow([MOVED, "=heron"], bin=20, near=STEADY)
    found.write(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["term"] for row in rows] == [MOVED] * 3 + ["'=heron"] * 3
    group = found.words[0].groups[1]
    assert (rows[1]["group start"], int(rows[1]["uses"])) == ("1980", group.uses)
    assert float(rows[1][f"nearness to {STEADY} low"]) == pytest.approx(
        group.nearness[STEADY].low, 1e-3
    )
    assert re.fullmatch(r"year: \d+; party: \w+; talk.csv, row \d+", rows[1]["example 1 source"])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"by": None}, r"Choose one \(by\): year, party"),
        ({"by": "party", "bin": 10}, "no numbers or dates to bin"),
        ({"bin": 0}, "bin must be at least 1"),
        ({"bin": "week"}, "whole number, month or day"),
        ({"bin": 1000, "where": "year<2000"}, "only the value “1000–1999”"),
        ({"where": "party"}, "no condition on rows"),
        ({"where": "party=Pink"}, "no value “Pink”. It has “Red”, “Green”"),
        ({"where": "side=Red"}, "no column “side”"),
        ({"where": "year>late"}, "neither a number nor a date"),
        ({"where": ["party=Red", "party=Green"]}, "no row has party=Red and party=Green"),
    ],
)
def test_a_mistake_is_named(follow, given, message):
    with pytest.raises(RareVecError, match=message):
        follow(MOVED, years_rows(1), **given)


def test_a_star_counts_all_endings_and_is_offered_where_compounds_outnumber_a_word(write, monitor):
    said = "An otter, OTTER-1 and otter-2. Otter-2 met sea otters. A sea otter-3. No potter, a sea."
    table = write("talk.csv", f'year,text\n1990,"{said}"\n2000,Nothing but sea-salt.\n')
    words = "Otter", "Otter*", "otter-*", "sea otter*", "otter*|otter|potter", "sea", "*"
    found = rarevec.trend(table, words, by="year", monitor=monitor).words
    assert [word.uses for word in found] == [1, 6, 4, 2, 7, 3, 0]
    [warning] = monitor.texts
    assert "“Otter” leaves out 4 uses in longer words such as “otter-2”. Write “Otter*”" in warning
