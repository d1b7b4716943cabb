"""The machine: its memory and cores, folders, locks, threads, and writing a file whole."""
