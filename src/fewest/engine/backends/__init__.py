"""Where work units run: on threads, on a GPU, or on a cluster."""
