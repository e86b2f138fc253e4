"""Recipes and projects: all that the window can do, with no Qt."""
