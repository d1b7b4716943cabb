"""The built-in puzzles that are solids with coloured stickers."""
