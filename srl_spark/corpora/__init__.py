"""One reader a format, all giving the same annotated sentence."""
