"""Spaced repetition over facts. Questions are derived, never stored, and graded by rule."""
