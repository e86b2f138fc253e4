"""RareVec's resources, and the sources that numba compiles from."""

from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import rarevec

_PACKAGE = Path(rarevec.__file__).parent

hiddenimports = [*collect_submodules("rarevec"), "rarevec_resources"]
datas = collect_data_files("rarevec_resources") + copy_metadata("rarevec")
module_collection_mode = {
    ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts): "py"
    for path in _PACKAGE.rglob("*.py")
    if "numba" in (source := path.read_text("utf-8")) or "rarevec.vectors.compiled" in source
}
