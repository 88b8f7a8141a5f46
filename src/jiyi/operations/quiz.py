"""The quiz."""

from jiyi.operations.core import Core


class QuizOperations(Core):
    pass
