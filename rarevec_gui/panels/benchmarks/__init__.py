"""The Benchmarks page: comparisons of methods, and the papers' experiments."""
