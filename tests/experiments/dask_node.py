"""`dask ...` or `rarevec ...`, kept to the loopback address.

    python dask_node.py dask|doomed|rarevec ARGUMENT...

`doomed` is `dask`, but is killed in its second cell or batch of words, or in its first block
of contexts.
"""

import os
import signal
import sys
from itertools import count

LOOPBACK = ("127.0.0.1", "::1")


def guard(event, arguments):
    """Runs before the socket is used, so nothing is ever sent."""
    is_addressed = event in ("socket.connect", "socket.bind", "socket.sendto")
    if is_addressed and isinstance(arguments[1], tuple) and arguments[1][0] not in LOOPBACK:
        print(f"{event} to {arguments[1]}", file=sys.stderr, flush=True)
        os._exit(97)


def doom():
    from rarevec.adaptation.descriptions import Describer
    from rarevec.experiments import cells
    from rarevec.project import estimators

    def or_die(work, number):
        def work_or_die(*arguments, **named):
            if next(number) == 2:
                os.kill(os.getpid(), signal.SIGKILL)
            return work(*arguments, **named)

        return work_or_die

    Describer.describe = or_die(Describer.describe, count(2))
    cells.train_encoded = or_die(cells.train_encoded, count(1))
    estimators._infer_with = or_die(estimators._infer_with, count(1))


def give_up_soon():
    """A client that has lost its scheduler would try again for as long as it may to connect."""
    from distributed import Client

    reconnect = Client._reconnect

    def reconnect_briefly(client):
        client._timeout = 0.5
        return reconnect(client)

    Client._reconnect = reconnect_briefly


if __name__ == "__main__":
    role = sys.argv.pop(1)
    sys.addaudithook(guard)
    if role == "doomed":
        doom()
    if role == "rarevec":
        give_up_soon()
        from rarevec.cli.main import main
    else:
        from dask.cli import run_cli as main
    main()
