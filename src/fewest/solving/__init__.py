"""One position's way: options, the strategy, replay, and the `Solution`."""
