"""The bridge to a Hindsight server. It is off until the owner has confirmed an address."""
