"""The preprocessing of Sergienya and Schütze (2015, section 3), after Turian et al. (2010)."""

import regex

from rarevec.text.words import split_sentences

_URL = regex.compile(r"\b(?:https?://|www\.)\S+", regex.IGNORECASE)
_EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+")
_DIGIT = regex.compile(r"\d")
_LOWER_CASE_SHARE = 0.9


def preprocess_as_in_paper(text: str) -> str:
    """Keep the sentences whose visible characters are 90% lower-case letters, one on each line.

    Addresses become `<url>` and `<email>`, each digit `0`, and each sentence ends in `</s>`.
    """
    kept = []
    for sentence in split_sentences(text):
        visible = "".join(sentence.split())
        if sum(map(str.islower, visible)) >= _LOWER_CASE_SHARE * len(visible):
            masked = _EMAIL.sub(" <email> ", _URL.sub(" <url> ", sentence))
            kept.append(f"{_DIGIT.sub('0', masked)} </s>\n")
    return "".join(kept)
