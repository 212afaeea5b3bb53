"""What the bot would have said to the archive's own questions."""
