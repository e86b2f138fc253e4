"""Good vectors for rare and unseen words, with the evidence for each.

The names below are the public API. Every other module is internal and may change.
"""

import rarevec.runtime.blas  # noqa: F401 (it must come before NumPy)
from rarevec.comparison.comparing import compare, trend
from rarevec.comparison.result import CorpusComparison, Estimated, WordDifference, WordUse
from rarevec.comparison.trends import GroupUse, TrendSense, WordTrend, WordTrends
from rarevec.corpus.encoded import Corpus, read_corpus
from rarevec.corpus.written import Quotation
from rarevec.downloads.catalogue import download
from rarevec.errors import (
    BlockedError,
    CancelledError,
    ChoiceError,
    FileError,
    Problem,
    RareVecError,
    RareVecWarning,
    SettingError,
    SourceError,
)
from rarevec.evaluation.pairs import Pair, PairSet, read_pairs
from rarevec.evaluation.scores import Score, evaluate
from rarevec.files.left_out import Extra, LeftOut
from rarevec.files.paths import sample_corpus
from rarevec.files.reading import ReadOptions
from rarevec.files.word_lists import read_words
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.missing import MissingWord, missing_words
from rarevec.inference.paper import FineTuning, Move, ReadHit, RelatedWord
from rarevec.inference.result import Confidence, Inference, Share, Status, overlay
from rarevec.inference.settings import Edits, Evidence, InferenceSettings, Meaning, Method
from rarevec.lexicons.choosing import open_lexicon
from rarevec.lexicons.lexicon import Lexicon
from rarevec.model.language_pack import load_starter
from rarevec.monitor import Monitor, Progress
from rarevec.project.functions import adapt, find_passages, find_senses, make_glossary
from rarevec.project.glossary import TermGlossary
from rarevec.project.project import Project
from rarevec.project.report import Change
from rarevec.project.senses import Sense
from rarevec.retrieval.encoder import TextEncoder
from rarevec.retrieval.results import FoundPassage, MatchKind, SearchResult, WordMatch
from rarevec.search.choosing import open_source
from rarevec.search.local_index import build_index
from rarevec.search.online.source import OnlineOptions
from rarevec.search.source import Hit, Source
from rarevec.terms.glossary.entry import GlossaryEntry, Novelty
from rarevec.terms.glossary.files import read_glossary, write_glossary
from rarevec.terms.listing import find_synonyms, find_terms, try_synonyms
from rarevec.terms.review import Decision, GroupStatus, ListedGroup
from rarevec.terms.synonym_file import write_synonyms
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.term import Term, TermKind
from rarevec.terms.trial import SynonymTrial, TrialHit
from rarevec.training.settings import (
    Architecture,
    Init,
    Objective,
    Scaling,
    TrainingSettings,
    Weighting,
)
from rarevec.training.trainer import train
from rarevec.vectors.files import VectorFormat, read_vectors, write_vectors
from rarevec.vectors.table import Overlay, Vectors

__all__ = [
    "Architecture",
    "BlockedError",
    "CancelledError",
    "Change",
    "ChoiceError",
    "Confidence",
    "Corpus",
    "CorpusComparison",
    "Decision",
    "Edits",
    "Estimated",
    "Evidence",
    "Extra",
    "FileError",
    "FineTuning",
    "FoundPassage",
    "GlossaryEntry",
    "GroupStatus",
    "GroupUse",
    "Hit",
    "Inference",
    "InferenceSettings",
    "Inferrer",
    "Init",
    "LeftOut",
    "Lexicon",
    "ListedGroup",
    "MatchKind",
    "Meaning",
    "Method",
    "MissingWord",
    "Monitor",
    "Move",
    "Novelty",
    "Objective",
    "OnlineOptions",
    "Overlay",
    "Pair",
    "PairSet",
    "Problem",
    "Progress",
    "Project",
    "Quotation",
    "RareVecError",
    "RareVecWarning",
    "ReadHit",
    "ReadOptions",
    "Reason",
    "RelatedWord",
    "Scaling",
    "Score",
    "SearchResult",
    "Sense",
    "SettingError",
    "Share",
    "Source",
    "SourceError",
    "Status",
    "SynonymGroup",
    "SynonymTrial",
    "Term",
    "TermGlossary",
    "TermKind",
    "TextEncoder",
    "TrainingSettings",
    "TrendSense",
    "TrialHit",
    "VectorFormat",
    "Vectors",
    "Weighting",
    "WordDifference",
    "WordMatch",
    "WordTrend",
    "WordTrends",
    "WordUse",
    "adapt",
    "build_index",
    "compare",
    "download",
    "evaluate",
    "find_passages",
    "find_senses",
    "find_synonyms",
    "find_terms",
    "load_starter",
    "make_glossary",
    "missing_words",
    "open_lexicon",
    "open_source",
    "overlay",
    "read_corpus",
    "read_glossary",
    "read_pairs",
    "read_vectors",
    "read_words",
    "sample_corpus",
    "train",
    "trend",
    "try_synonyms",
    "write_glossary",
    "write_synonyms",
    "write_vectors",
]
