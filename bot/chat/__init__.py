"""How the bots behave on any platform. Nothing here imports a chat library."""
