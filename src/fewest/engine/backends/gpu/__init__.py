"""The engine's unit of work on a GPU. A puzzle's `kernel.cu` mirrors the `kernel.py` beside it."""
