"""Predicting a teacher's 0 to 4 rating from an answer's features, with a model fitted to the school's own ratings."""
