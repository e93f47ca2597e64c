"""The scorer, and the reports that are built on it."""
