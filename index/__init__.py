"""How a question meets the archive. Everything here can be rebuilt from the store."""
