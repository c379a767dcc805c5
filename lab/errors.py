"""The failures that end one recording, and let the next one go on."""


class RecordError(Exception):
    """The folder could not be recorded. The message is for the person who is recording."""


class Timeout(RecordError):
    """A command was cut off, so the servers behind it may still be busy."""


class Disagreement(RecordError):
    """The runs do not show what the recipe claims."""
