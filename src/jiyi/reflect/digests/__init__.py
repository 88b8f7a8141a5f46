"""L0: the digest of a turn, and a host's summary of several. No model is needed for either."""

from jiyi.reflect.digests.keeping import keep_digests, keep_summary

__all__ = ["keep_digests", "keep_summary"]
