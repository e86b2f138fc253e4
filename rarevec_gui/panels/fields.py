"""The plain name, the explanation and the range of each setting. Defaults are the engine's."""

from rarevec import Architecture, Init, Method, Objective, Scaling, Weighting
from rarevec_gui.widgets.settings_form import Field, choice, flag, number

TRAINING = (
    Field("dim", "Vector size", number(1, 2000)).explained(
        "How many numbers make a vector. More can hold finer differences, but need more text."
    ),
    Field("epochs", "Passes over the text", number(0, 1000, automatic=True)).explained(
        "Epochs. Automatic makes more passes over a small corpus than over a large one."
    ),
)

ADVANCED_TRAINING = (
    Field("architecture", "Model", choice(Architecture)).explained(
        "Only skip-gram treats rare words specially. CBOW and fastText are there to compare with."
    ),
    Field("init", "Input of rare words", choice(Init)).explained(
        "One-hot is plain word2vec. Mixed and Separate describe a rare word by the words around "
        "it; Mixed shares what it learns with the frequent words."
    ),
    Field("theta", "Rare up to (θ)", number(0, 1e9)).explained(
        "A word that occurs at most this many times counts as rare."
    ),
    Field("weighting", "Context weights", choice(Weighting)).explained(
        "PPMI favours the neighbours that are typical of a word. Binary counts all alike."
    ),
    Field("scaling", "Context scaling", choice(Scaling)).explained(
        "Unit gives each rare word's input the length 1. Paper divides PPMI by its maximum."
    ),
    Field("objective", "Objective", choice(Objective)).explained(
        "Hierarchical softmax, as in the paper, or negative sampling."
    ),
    Field("negatives", "Negative samples", number(1, 100)).explained(
        "With negative sampling: how many random words each true neighbour is set against."
    ),
    Field("window", "Context window", number(1, 100)).explained(
        "How many words on each side count as a word's neighbours."
    ),
    Field("min_count", "Fewest occurrences", number(1, 1e6)).explained(
        "A word that occurs less often than this gets no vector. Raise it to save memory."
    ),
    Field("sample", "Skip frequent words", number(0, 1, 6)).explained(
        "Words above this share of the text are sometimes skipped. 0 keeps them all."
    ),
    Field("learning_rate", "Learning rate", number(0, 1, 4, automatic=True)).explained(
        "The size of the first updates. It falls in a straight line as training goes on."
    ),
    Field("paper_preprocessing", "Paper's preprocessing", flag).explained(
        "Prepare the text as the paper did. This drops many sentences, and suits only English."
    ),
    Field("seed", "Random seed", number(0, 1e9)).explained(
        "With one thread, the same seed gives the same vectors."
    ),
    Field("threads", "Threads", number(0, 256, automatic=True)).explained(
        "How many processor cores to use. Automatic uses them all."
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
    "method", "Method", choice(Method, [METHOD_HELP[method] for method in Method])
).explained(
    "How the evidence becomes a vector. Fused uses all of it, and is usually the best. Point at a "
    "method in the list to read about it."
)

ADVANCED_INFERENCE = (
    Field("hits", "Search results (m)", number(1, 1000), "How many results to read for a word."),
    Field("related_words", "Related words (n)", number(1, 30)).explained(
        "For Coarse and Fine: how many of the best related words make the vector."
    ),
    Field("refine", "Also improve words the base barely knows", flag).explained(
        "List the words that the base saw only a few times too, and mix new evidence into their "
        "vectors. Without this, a word of the base changes only if you edit it."
    ),
    Field("epochs", "Most epochs (K)", number(0, 500)).explained(
        "The most passes over the related words. Fine-tuning stops sooner once the order is right."
    ),
    Field("step", "Step length (Δ)", number(0.001, 10, 3), "How far one move of fine-tuning goes."),
)
