"""Both directions against the fastText program, where it is installed, and against gensim."""

import shutil
import subprocess

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from gensim.test.utils import datapath

from rarevec import FileError, ReadOptions, Vectors, read_vectors, write_vectors
from tests.saved_files import zipped

WORDS = ["otter", "otters", "café", "中国", "a", "😀", "IL-6"]


@pytest.fixture
def fasttext(tmp_path, write):
    if not shutil.which("fasttext"):
        pytest.skip("the fastText program is not installed")
    write("corpus.txt", f"__label__a {' '.join(WORDS)}\n" * 20)

    def run(arguments):
        common = "-input corpus.txt -output model -dim 4 -bucket 300 -minCount 1 -thread 1"
        command = ["fasttext", *arguments.split(), *common.split()]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return tmp_path / "model.bin", tmp_path / "model.vec"

    return run


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    trained = FastText([WORDS] * 9, vector_size=3, min_count=1, bucket=50, min_n=1, workers=1)
    save_facebook_model(trained, str(path := tmp_path_factory.mktemp("model") / "a.bin"))
    return trained.wv, path.read_bytes()


@pytest.mark.parametrize("mode", ["skipgram", "cbow -minn 1 -maxn 2", "supervised -wordNgrams 2"])
def test_a_model_gives_the_vectors_that_fasttext_prints(fasttext, mode):
    found, printed = map(read_vectors, fasttext(mode))
    assert found.words == printed.words
    np.testing.assert_allclose(found.matrix, printed.matrix, rtol=1e-3, atol=1e-7)


def test_a_quantised_model_is_named(fasttext):
    path, _ = fasttext("supervised -wordNgrams 2")
    fasttext("quantize")
    with pytest.raises(FileError, match="quantised"):
        read_vectors(path.with_suffix(".ftz"))


def test_fasttext_starts_from_what_we_write(fasttext, tmp_path):
    words = ["salt marsh", "10\u00a0km", "tab\there", "", "7", "中国"]
    matrix = np.random.default_rng(0).standard_normal((len(words), 4))
    matrix[0] = [0, 1e-42, -3e30, 1e-5]
    write_vectors(Vectors(words, matrix), ours := tmp_path / "ours.txt")
    loaded = read_vectors(fasttext(f"supervised -lr 0 -epoch 1 -pretrainedVectors {ours.name}")[0])
    written = read_vectors(ours)
    np.testing.assert_array_equal([loaded[word] for word in written], written.matrix)


@pytest.mark.parametrize("first_words", [None, 2])
def test_a_packed_model_agrees_with_gensim(write, model, first_words):
    keyed, saved = model
    path = write("a.zip", zipped({"a.bin": saved}))
    found = read_vectors(path, options=ReadOptions(first_words=first_words))
    assert list(found.words) == keyed.index_to_key[:first_words]
    np.testing.assert_allclose(found.matrix, keyed.vectors[:first_words], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("lee_fasttext", None), ("toy-model", None), ("pang_lee_polarity_fasttext", "cp1252")],
)
def test_early_models_and_other_encodings(name, encoding):
    paths = (datapath(name + suffix) for suffix in (".bin", ".vec"))
    found, printed = (read_vectors(path, options=ReadOptions(encoding=encoding)) for path in paths)
    assert found.words == printed.words
    np.testing.assert_allclose(found.matrix, printed.matrix, rtol=1e-3, atol=1e-6)


def test_a_model_cut_before_its_last_input_row_is_refused(write, model):
    for end in range(4, 850, 13):
        with pytest.raises(FileError, match=r"incomplete|can hold"):
            read_vectors(write("a.bin", model[1][:end]))
