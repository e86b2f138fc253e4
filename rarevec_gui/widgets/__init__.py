"""Reusable widgets, none of which renders text as markup."""
