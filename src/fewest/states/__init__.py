"""The store of states seen, and the queue. Every search that remembers its states uses these."""
