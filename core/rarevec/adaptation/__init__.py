"""Learning from a whole corpus what its words mean there, in the space of a base."""
