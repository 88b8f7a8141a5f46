"""Moving in from another memory plugin."""

from jiyi.operations.core import Core


class MigrationOperations(Core):
    pass
