"""How a chat's own conversations become threads with marked fixes."""
