"""How the ids of records relate."""


def holder_of(key: str) -> str:
    """The id of the stored record that a fact, a question or an item is part of."""
    return key.partition(".")[0]
