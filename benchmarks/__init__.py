"""What `./run bench NAME` runs. Each benchmark has `add_arguments(parser)` and `run(options) -> dict`."""
