"""The owner's one list over all kinds of record, to leaf through or to search."""
