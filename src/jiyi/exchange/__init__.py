"""Memory in and out of files."""
