"""Skip-gram with distributional initialization (Sergienya and Schütze 2015)."""
