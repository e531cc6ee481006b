"""From a recording to timed words."""
