"""Files in the forms that users of other tools have reported, where they are at hand."""

import json
import re
import shlex

import pytest
from gensim.models import KeyedVectors

from rarevec import Monitor, read_pairs

# Any wording will do that has the expected message's numbers and its telling words.
TELLING = re.compile(
    r"\d+|\S+\.npy|HTML|XML|NaN|empty|incomplete|no words|no spaces|duplicate|UTF-8|suffixes"
)


@pytest.mark.parametrize("folder", ["cases", "cases/exports", "cases/prose"])
def test_cases(shared, run, subtests, folder):
    for name, case in json.loads((shared / folder / "expected.json").read_text()).items():
        with subtests.test(name):
            path = shared / folder / name
            check_command(run, path, **case["check"]) if "check" in case else check(run, path, case)


def check_command(run, path, command, says, never=None):
    status, *printed = run(shlex.join(str(path) if each == "FILE" else each for each in command))
    assert status == 0
    assert re.search(says, "".join(printed))
    assert never is None or not re.search(never, "".join(printed))


def check(run, path, case):
    given = shlex.join([str(path), *case.get("args", [])])
    words = " ".join(f"--word {shlex.quote(word)}" for word in case.get("counts", ()))
    status, output, messages = run(f"info {given} --as {case['kind']} {words} --json")
    assert status == ("error" in case)
    for part in TELLING.findall(case.get("error", "") + case.get("warning", "")):
        assert part in messages.replace(str(path), "")
    if status:
        return
    facts = json.loads(output)
    for key in case.keys() & {"words", "dim", "pairs", "first", "tokens", "counts"}:
        assert facts[key] == case[key]
    assert run(f"info {given} {words} --json")[1] == output
    if case["kind"] == "pairs":
        pairs = read_pairs(path, monitor=Monitor(on_warning=lambda _: None)).pairs
        assert list(map(list, pairs)) == case["all"]
    if case["kind"] == "vectors":
        assert run(f"convert {given} out.txt")[0] == 0
        keyed = KeyedVectors.load_word2vec_format("out.txt")
        for word, vector in case["probe"].items():
            assert keyed[word.replace(" ", "_")] == pytest.approx(vector, abs=1e-6)
