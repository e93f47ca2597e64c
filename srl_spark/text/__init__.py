"""Text and tokens as flat arrays. Knows no language."""
