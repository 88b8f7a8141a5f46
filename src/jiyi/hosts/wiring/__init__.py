"""Edit the configuration of Claude Code and Codex, and leave the rest of each file as it is."""
