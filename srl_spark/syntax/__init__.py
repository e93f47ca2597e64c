"""Tagging, parsing and trees. Knows no language."""
