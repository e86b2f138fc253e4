"""OpenCC's tables, which its compiled module opens by name."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("opencc", includes=["**/*.json", "**/*.ocd2"])
