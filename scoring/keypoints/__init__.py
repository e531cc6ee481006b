"""Which key points an answer covers, and where."""
