import subprocess
import sys

KERNEL = """{}
from rarevec.vectors.compiled import hot_kernel, kernel

@kernel
def usual():
    return {value}

@hot_kernel
def hot():
    return {value}
"""
SOURCES = {
    "__init__": "",
    "far": "BASE = 1\n",
    "near": "from loops.far import BASE\n\nCONSTANT = 10 * BASE\n",
    "attribute": "CONSTANT = 1\n",
    "part": "from rarevec.vectors.compiled import inlined\n\n@inlined\ndef part():\n    return 1\n",
    "a/kernels": KERNEL.format("from loops.near import CONSTANT", value="CONSTANT"),
    "b/kernels": KERNEL.format(
        "from loops import (\n    attribute,\n)", value="attribute.CONSTANT"
    ),
    "c/kernels": KERNEL.format("from loops.part import part", value="part()"),
    "d/kernels": KERNEL.format("", value="7"),
}
# Prints what each pair of kernels returns, and how many of the two had to be compiled.
PROGRAM = """
from importlib import import_module
for folder in "abcd":
    module = import_module(f"loops.{folder}.kernels")
    pair = module.usual, module.hot
    print(*(kernel() for kernel in pair), sum(len(kernel.stats.cache_misses) for kernel in pair))
"""


def test_a_kernel_is_compiled_again_only_when_a_file_that_it_imports_changes(write, tmp_path):
    def run():
        command = [sys.executable, "-B", "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()

    for name, source in SOURCES.items():
        write(f"loops/{name}.py", source)
    assert run() == ["10 10 2", "1 1 2", "1 1 2", "7 7 2"]
    for name in ("far", "attribute", "part"):
        write(f"loops/{name}.py", SOURCES[name].replace("1", "3"))
    assert run() == ["30 30 2", "3 3 2", "3 3 2", "7 7 0"]
