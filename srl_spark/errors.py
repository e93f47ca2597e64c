"""The one exception that users are meant to see."""


class SrlError(Exception):
    """A fault in the input, the settings or a model. Its message is one line: the cause, then the remedy."""
