"""The words that every layer shares. Nothing here imports Numba, or asks anything of the machine."""
