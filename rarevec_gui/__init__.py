"""The RareVec window."""
