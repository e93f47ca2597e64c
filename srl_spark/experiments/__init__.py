"""The experiments of both papers: variants of a role model over one upstream, and their tables."""
