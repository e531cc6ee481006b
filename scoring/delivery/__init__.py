"""How an answer sounds: alignment, the proficiency features and the shipped delivery regressor."""
