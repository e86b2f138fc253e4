import re
from pathlib import Path

from gensim.models import KeyedVectors

README = Path(__file__).parents[1] / "README.md"


def test_the_python_example_writes_vectors_that_gensim_loads(tmp_path, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", README.read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert KeyedVectors.load_word2vec_format("out.txt").index_to_key == ["hosptial", "salt_marsh"]
