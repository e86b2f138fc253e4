"""`rarevec download`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument

import rarevec
from rarevec.cli.terminal import monitoring, tell
from rarevec.lexicons.wordnet import find_wordnet


class Download(StrEnum):
    WORDNET = "wordnet"


def download(name: Annotated[Download, Argument(metavar="wordnet")]) -> None:
    """Fetch WordNet from nltk's publisher, unless this computer has it already."""
    with monitoring() as monitor:
        location = find_wordnet() or rarevec.download_wordnet(monitor=monitor)
    tell(f"WordNet is in {location}.")
