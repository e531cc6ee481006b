"""What a class's answers add up to. Everything here only reads, in a number of queries that does not grow."""
