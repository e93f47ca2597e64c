"""Recipes that turn corpora into a model folder."""
