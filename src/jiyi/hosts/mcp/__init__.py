"""The model's tools and the profile for any MCP client, over stdio. It relays to the kernel."""
