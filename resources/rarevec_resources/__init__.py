"""Files that ship with RareVec, read through `importlib.resources`."""
