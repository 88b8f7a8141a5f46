"""News from the addresses that the owner added, sifted on this machine and never stored."""
