"""Why one feed could not be read."""

from jiyi.errors import JiyiError


class FeedError(JiyiError):
    """Its message holds nothing of the address, and no words of the server's."""
