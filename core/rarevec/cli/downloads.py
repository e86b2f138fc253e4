"""`rarevec download`."""

from typing import Annotated

from typer import Argument

import rarevec
from rarevec.cli.terminal import monitoring
from rarevec.downloads.catalogue import catalogue


def download(name: Annotated[str | None, Argument(metavar="[NAME]")] = None) -> None:
    """Fetch vectors, WordNet or a benchmark set from its publisher, and print where it is.

    What this computer has already is not fetched again. With no NAME, list what is on offer.
    """
    if name is None:
        for item in catalogue().values():
            size = "here" if item.find() else f"{item.megabytes:,} MB"
            print(f"{item.name:32}{size:>8}  {item.description}; licence: {item.licence}")
        return
    with monitoring() as monitor:
        location = rarevec.download(name, monitor=monitor)
    print(location)
