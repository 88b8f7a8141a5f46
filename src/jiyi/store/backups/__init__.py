"""Copies of the store. Each is a store itself, page for page, with a checksum of its rows."""
