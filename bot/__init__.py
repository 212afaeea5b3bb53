"""How people reach seenit: thin front ends over one answering service."""
