"""What the operations return. Over HTTP and with `--json` these are the JSON objects."""
