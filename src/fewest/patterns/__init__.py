"""Pattern databases that are found from the moves alone, for any puzzle and any goal."""
