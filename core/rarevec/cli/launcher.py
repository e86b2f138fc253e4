"""`rarevec install-launcher`."""

from typing import Annotated

from typer import Option

from rarevec.cli.terminal import tell
from rarevec.launcher import installing


def install_launcher(
    remove: Annotated[bool, Option("--remove", help="Take it off the menu again.")] = False,
) -> None:
    """Add RareVec to the desktop's menu, and let it open projects on a double click."""
    if remove:
        installing.remove_launcher()
        tell("RareVec is no longer in the menu.")
    else:
        tell(f"RareVec is now in the menu, through {installing.install_launcher()}.")
