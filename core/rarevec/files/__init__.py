"""Reading, writing and fetching files: archives, tables, limits and the cache."""
