"""The plain name, the explanation and the range of each setting. Defaults are the engine's."""

from rarevec import Architecture, Init, Method, Objective, Scaling, Weighting
from rarevec_gui.widgets.settings_form import Field, choice, flag, number

TRAINING = (
    Field(
        "dim",
        "Vector size",
        "How many numbers make a vector. More can hold finer differences, but need more text.",
        number(1, 2000),
    ),
    Field(
        "epochs",
        "Passes over the text",
        "Epochs. Automatic makes more passes over a small corpus than over a large one.",
        number(0, 1000, automatic=True),
    ),
)

ADVANCED_TRAINING = (
    Field(
        "architecture",
        "Model",
        "Only skip-gram treats rare words specially. CBOW and fastText are there to compare with.",
        choice(Architecture),
    ),
    Field(
        "init",
        "Input of rare words",
        "One-hot is plain word2vec. Mixed and Separate describe a rare word by the words around "
        "it; Mixed shares what it learns with the frequent words.",
        choice(Init),
    ),
    Field(
        "theta",
        "Rare up to (θ)",
        "A word that occurs at most this many times counts as rare.",
        number(0, 1e9),
    ),
    Field(
        "weighting",
        "Context weights",
        "PPMI favours the neighbours that are typical of a word. Binary counts all alike.",
        choice(Weighting),
    ),
    Field(
        "scaling",
        "Context scaling",
        "Unit gives each rare word's input the length 1. Paper divides PPMI by its maximum.",
        choice(Scaling),
    ),
    Field(
        "objective",
        "Objective",
        "Hierarchical softmax, as in the paper, or negative sampling.",
        choice(Objective),
    ),
    Field(
        "negatives",
        "Negative samples",
        "With negative sampling: how many random words each true neighbour is set against.",
        number(1, 100),
    ),
    Field(
        "window",
        "Context window",
        "How many words on each side count as a word's neighbours.",
        number(1, 100),
    ),
    Field(
        "min_count",
        "Fewest occurrences",
        "A word that occurs less often than this gets no vector. Raise it to save memory.",
        number(1, 1e6),
    ),
    Field(
        "sample",
        "Skip frequent words",
        "Words above this share of the text are sometimes skipped. 0 keeps them all.",
        number(0, 1, 6),
    ),
    Field(
        "learning_rate",
        "Learning rate",
        "The size of the first updates. It falls in a straight line as training goes on.",
        number(0, 1, 4, automatic=True),
    ),
    Field(
        "paper_preprocessing",
        "Paper's preprocessing",
        "Prepare the text as the paper did. This drops many sentences, and suits only English.",
        flag,
    ),
    Field(
        "seed",
        "Random seed",
        "With one thread, the same seed gives the same vectors.",
        number(0, 1e9),
    ),
    Field(
        "threads",
        "Threads",
        "How many processor cores to use. Automatic uses them all.",
        number(0, 256, automatic=True),
    ),
)

METHOD_HELP = {
    Method.COARSE: "The 2021 paper's first step: the average of the words most related to the word "
    "in the titles of search results.",
    Method.FINE: "The 2021 paper's method: the coarse vector, moved until it is closest to the "
    "most relevant of the related words.",
    Method.CONTEXT: "Only the words around the word, wherever your sources use it.",
    Method.SPELLING: "Only a guess from words that are spelled alike. It needs no source.",
    Method.FUSED: "Titles, contexts, definitions and spelling together, each counting as far as it "
    "can be trusted. Usually the best.",
}

METHOD = Field(
    "method",
    "Method",
    "How the evidence becomes a vector. Fused uses all of it, and is usually the best. Point at a "
    "method in the list to read about it.",
    choice(Method, [METHOD_HELP[method] for method in Method]),
)

ADVANCED_INFERENCE = (
    Field("hits", "Search results (m)", "How many results to read for a word.", number(1, 1000)),
    Field(
        "related_words",
        "Related words (n)",
        "For Coarse and Fine: how many of the best related words make the vector.",
        number(1, 30),
    ),
    Field(
        "refine",
        "Also improve words the base barely knows",
        "List the words that the base saw only a few times too, and mix new evidence into their "
        "vectors. Without this, a word of the base changes only if you edit it.",
        flag,
    ),
    Field(
        "epochs",
        "Most epochs (K)",
        "The most passes over the related words. Fine-tuning stops sooner once the order is right.",
        number(0, 500),
    ),
    Field("step", "Step length (Δ)", "How far one move of fine-tuning goes.", number(0.001, 10, 3)),
)
