"""Sense inventories: how many meanings a word has."""
