"""Where work runs: on other processes, on a cluster, and in compiled code."""
