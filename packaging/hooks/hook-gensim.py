"""gensim's compiled modules import others unseen, and three of its test files are our sample."""

from PyInstaller.utils.hooks import collect_submodules

from rarevec.files.paths import sample_corpus, sample_pair_sets

hiddenimports = collect_submodules("gensim", lambda name: ".test" not in name, "ignore")
datas = [(str(path), "gensim/test/test_data") for path in (sample_corpus(), *sample_pair_sets())]
