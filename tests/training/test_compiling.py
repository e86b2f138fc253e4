import subprocess
import sys

import pytest

from rarevec import CancelledError, Monitor, TrainingSettings
from rarevec.training.compiling import compile_training
from rarevec.training.model import SkipGram

# After a call for each objective, prints the kernels that have run, and those that were compiled.
PROGRAM = """
import sys
from numba.extending import is_jitted
from rarevec import Monitor, TrainingSettings, train
from rarevec.training.compiling import compile_training

for objective in ("negative", "softmax"):
    settings = TrainingSettings(dim=12, epochs=1, objective=objective)
    {call}
    modules = [module for name, module in sys.modules.items() if name.startswith("rarevec.")]
    kernels = [each for module in modules for each in vars(module).values() if is_jitted(each)]
    cached = {{each for each in kernels if each.stats.cache_path}}
    print(sorted((each.__name__, *map(str, each.signatures)) for each in cached if each.signatures))
    print([each.__name__ for each in cached if each.stats.cache_misses])
"""


def kernels_of(call, *arguments):
    command = [sys.executable, "-c", PROGRAM.format(call=call), *arguments]
    return subprocess.check_output(command, text=True).splitlines()


def test_a_second_process_compiles_nothing(topics):
    """numba's cache may be full already, so the two must also run the very same kernels."""
    prepared = kernels_of("compile_training(settings, Monitor())")[::2]
    printed = kernels_of("train(sys.argv[1], settings)", topics)
    needed, compiled = printed[::2], printed[1::2]
    assert "train_windows" in needed[0]
    assert (needed, compiled) == (prepared, ["[]", "[]"])


def test_a_cancelled_run_leaves_nothing_in_the_cache(cache, monkeypatch):
    monitor, train_step = Monitor(), SkipGram.train_step

    def cancel_and_train(model, step):
        monitor.cancel()
        return train_step(model, step)

    monkeypatch.setattr(SkipGram, "train_step", cancel_and_train)
    with pytest.raises(CancelledError):
        compile_training(TrainingSettings(dim=12), monitor)
    assert not [*cache.glob("corpora/*"), *cache.glob("checkpoints/*")]
