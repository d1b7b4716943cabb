"""IDA* (Korf, 1985), cut into work units that any backend can run."""
