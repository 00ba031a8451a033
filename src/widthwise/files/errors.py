"""The one error that a damaged or ambiguous file raises."""


class FileFormatError(ValueError):
    """A file cannot be read as what it should hold. The message names the file and the cause."""
