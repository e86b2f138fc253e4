"""Sources on the network. Each service says how to ask and how to read; `source` does the rest."""
