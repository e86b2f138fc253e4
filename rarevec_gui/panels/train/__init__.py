"""The Train page: the settings of a run, its estimated cost, and its progress."""
