"""Files in the forms that users of other tools have reported, where they are at hand."""

import json
import re
import shlex

import pytest
from gensim.models import KeyedVectors

from rarevec import Monitor, read_pairs

# Any wording will do that has the expected message's numbers and its telling words.
TELLING = re.compile(
    r"\d+|\S+\.npy|HTML|XML|NaN|empty|incomplete|no words|duplicate|UTF-8|suffixes"
)


@pytest.mark.parametrize("kind", ["vectors", "pairs", "corpus"])
def test_cases(shared, run, subtests, kind):
    cases = json.loads((shared / "cases/expected.json").read_text())
    for name, case in cases.items():
        if case["kind"] == kind:
            with subtests.test(name):
                check(run, shared / "cases" / name, case)


def check(run, path, case):
    given = shlex.join([str(path), *case.get("args", [])])
    words = " ".join(f"--word {word}" for word in case.get("counts", ()))
    status, output, messages = run(f"info {given} --as {case['kind']} {words} --json")
    assert status == ("error" in case)
    for part in TELLING.findall(case.get("error", "") + case.get("warning", "")):
        assert part in messages.replace(str(path), "")
    if status:
        return
    facts = json.loads(output)
    expected = {key: case[key] for key in facts.keys() - {"documents", "types"}}
    assert facts.items() >= expected.items()
    assert run(f"info {given} {words} --json")[1] == output
    if case["kind"] == "pairs":
        pairs = read_pairs(path, monitor=Monitor(on_warning=lambda _: None)).pairs
        assert list(map(list, pairs)) == case["all"]
    if case["kind"] == "vectors":
        assert run(f"convert {given} out.txt")[0] == 0
        keyed = KeyedVectors.load_word2vec_format("out.txt")
        for word, vector in case["probe"].items():
            assert keyed[word.replace(" ", "_")] == pytest.approx(vector, abs=1e-6)
