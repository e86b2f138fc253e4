"""The views: each draws one part of the state, and passes on what the user does."""
