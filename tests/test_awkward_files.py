"""Files in the forms that users of other tools have reported, where they are at hand."""

import json

import pytest

from rarevec import FileError, ReadOptions, read_corpus, read_pairs, read_vectors

READERS = {"vectors": read_vectors, "pairs": read_pairs, "corpus": read_corpus}
REFUSED_FORMATS = (".tar.gz", ".html")
READ_AS_PLAIN_TEXT = (".csv.gz",)


@pytest.mark.parametrize("kind", READERS)
def test_cases(shared, monitor, subtests, kind):
    cases = json.loads((shared / "cases/expected.json").read_text())
    for name, case in cases.items():
        if case["kind"] == kind:
            with subtests.test(name):
                check(shared / "cases" / name, case, monitor)


def check(path, case, monitor):
    arguments, reader = case.get("args", []), READERS[case["kind"]]
    encoding = arguments[1] if "--encoding" in arguments else None
    options = ReadOptions(encoding=encoding, trust_pickle="--trust-pickle" in arguments)
    if "error" in case or path.name.endswith(REFUSED_FORMATS):
        with pytest.raises(FileError):
            reader(path, options=options, monitor=monitor)
        return
    found = reader(path, options=options, monitor=monitor)
    if "warning" in case:
        assert str(path) in monitor.warnings[-1]
    if case["kind"] == "vectors":
        assert found.matrix.shape == (case["words"], case["dim"])
        for word, vector in case["probe"].items():
            assert found.matrix[found.key_to_index[word]] == pytest.approx(vector, abs=1e-6)
    elif case["kind"] == "pairs":
        assert list(map(list, found.pairs)) == case["all"]
    else:
        assert {word: found.count(word) for word in case["counts"]} == case["counts"]
        heading_words = int(path.name.endswith(READ_AS_PLAIN_TEXT))
        assert found.tokens == case["tokens"] + heading_words
