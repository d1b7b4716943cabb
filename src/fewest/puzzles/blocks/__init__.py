"""Sliding blocks: Rush Hour, Klotski, pieces of any shape, and numbered boards with walls or tiles that are alike."""
