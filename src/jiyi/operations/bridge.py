"""The Hindsight bridge."""

from jiyi.operations.core import Core


class BridgeOperations(Core):
    pass
