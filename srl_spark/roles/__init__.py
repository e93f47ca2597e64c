"""Predicates, rolesets and arguments."""
