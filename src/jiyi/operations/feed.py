"""The feed."""

from jiyi.operations.core import Core


class FeedOperations(Core):
    pass
