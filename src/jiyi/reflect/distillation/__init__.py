"""L1 to L3: a language model reads digested turns, and only what it can quote is kept.

The kernel never calls a host's model itself. It hands out jobs, which a host's shell or the
endpoint's thread takes, runs and reports on. So the calls stop when the host does.
"""
