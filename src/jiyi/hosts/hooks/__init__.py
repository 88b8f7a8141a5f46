"""Capture and recall through the hooks of Claude Code and Codex, which speak one protocol.

A hook is a new process that the user waits for, so nothing here imports the core or pydantic.

A prompt's hook cannot tell what the user typed from what a schedule or another agent sent. The
host's transcript can, so hooks only recall, and all that is stored is read from the transcript.
"""
