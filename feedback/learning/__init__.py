"""What a learner's pages say: hints, the next step, comparisons, due work and progress."""
