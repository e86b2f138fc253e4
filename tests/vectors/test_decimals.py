import numpy as np
import pytest

from rarevec.vectors.decimals import compiled_text_rows
from rarevec.vectors.kernels import parse_rows
from rarevec.vectors.text_formats import text_rows


def parse(numbers):
    text = np.frombuffer("".join(f"w {number}\n" for number in numbers).encode(), np.uint8)
    ends, rows = np.flatnonzero(text == 10), np.empty((len(numbers), 1), np.float32)
    *_, bad = parse_rows(text, ends, rows, np.empty_like(text), np.empty_like(ends))
    return rows[:, 0] if bad < 0 else None


@pytest.fixture(params=[text_rows, compiled_text_rows])
def spell(request):
    return lambda values: bytes(request.param([""], values[np.newaxis])).decode().split()


@pytest.fixture(scope="module")
def values():
    """Floats of every size, and those next to each power of ten or two."""
    chance = np.random.default_rng(0)
    anything = chance.integers(0, 1 << 32, 20_000, np.uint32).view(np.float32)
    tens = np.array([float(f"1e{n}") for n in range(-45, 39)], np.float32)
    tens = np.append(tens, np.ldexp(np.float32(1), np.arange(-149, 128)))
    edges = [np.nextafter(tens, np.float32(limit)) for limit in (0, np.inf)]
    usual = chance.standard_normal(20_000, np.float32)
    found = np.concatenate([anything, tens, *edges, usual, [np.finfo(np.float32).max]])
    return found[np.isfinite(found)]


@pytest.mark.parametrize("style", ["{!r}", "{:.6f}", "{:+.4E}", "{:.18e}"])
def test_parsing_agrees_with_python(values, style):
    numbers = [style.format(value) for value in values.tolist()[:-1]]
    expected = np.array([float(number) for number in numbers], np.float32)
    # An exact tie between two floats, such as 16777217, may round either way.
    np.testing.assert_array_max_ulp(parse(numbers), expected, 1)
    assert (parse(numbers) == expected).mean() > 0.999


def test_written_numbers_read_back_exactly(values, spell):
    numbers = spell(values)
    np.testing.assert_array_equal(np.array(list(map(float, numbers)), np.float32), values)
    np.testing.assert_array_equal(parse(numbers), values)


def test_short_numbers_stay_short(spell):
    numbers = ["0.0", "-0.0", "1.0", "-0.1", "0.00025", "1.5e-7", "2.25"]
    assert spell(np.array(numbers, np.float32)) == numbers


def test_the_compiled_writer_gives_the_same_lines():
    repeated = np.float32([0, 1, -0.5, 1 / 3, -1e-4 / 3, -2.3456789e-20])
    rows = np.random.default_rng(0).choice(repeated, (3, 50))
    words = ["otter", "水獭", "é"]
    assert compiled_text_rows(words, rows) == text_rows(words, rows)


@pytest.mark.parametrize("number", ["-", ".", "1e", "e1", "1.2.3", "1,5", "nan", "1e39", "0x1"])
def test_what_is_not_a_finite_number(number):
    assert parse([number]) is None
