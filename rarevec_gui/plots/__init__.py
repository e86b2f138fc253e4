"""Plots that follow the theme and do not depend on colour alone."""
