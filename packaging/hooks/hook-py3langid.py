"""py3langid's model, which it opens by name."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("py3langid")
