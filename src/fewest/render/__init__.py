"""Pictures, plots and progress, for any puzzle."""
