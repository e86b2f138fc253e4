"""`rarevec download` and `install-launcher`."""

from typing import Annotated

from typer import Argument, Option

import rarevec
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.downloads.catalogue import catalogue
from rarevec.launcher import installing


def download(name: Annotated[str | None, Argument(metavar="[NAME]")] = None) -> None:
    """Fetch vectors, WordNet or a benchmark set from its publisher, and print where it is.

    What this computer has already is not fetched again. With no NAME, list what is on offer.
    """
    if name is None:
        for item in catalogue().values():
            size = "here" if item.find() else f"{item.megabytes:,} MB"
            show(f"{item.name:32}{size:>8}  {item.description}; licence: {item.licence}")
        return
    with monitoring() as monitor:
        location = rarevec.download(name, monitor=monitor)
    show(str(location))


def install_launcher(
    remove: Annotated[bool, Option("--remove", help="Take it off the menu again.")] = False,
) -> None:
    """Add RareVec to the desktop's menu, and let it open projects on a double click."""
    if remove:
        installing.remove_launcher()
        tell("RareVec is no longer in the menu.")
    else:
        tell(f"RareVec is now in the menu, through {installing.install_launcher()}.")
