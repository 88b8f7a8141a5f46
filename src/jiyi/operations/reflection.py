"""Distillation and dreams."""

from jiyi.operations.core import Core


class ReflectionOperations(Core):
    pass
