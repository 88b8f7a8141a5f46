"""Memory as lines, and lines as files."""
