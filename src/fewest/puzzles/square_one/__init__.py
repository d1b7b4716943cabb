"""The Square-1, whose twist is possible only where no corner lies across the cut."""
