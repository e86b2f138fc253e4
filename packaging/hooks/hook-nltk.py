"""In place of the usual hook, which copies all the nltk_data that the building computer has."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("nltk", includes=["VERSION"])
