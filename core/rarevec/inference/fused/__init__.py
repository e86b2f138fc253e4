"""The fitted methods: providers find clues to a word, and a fit weighs and adds them."""
