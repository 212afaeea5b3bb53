"""What happens after a reply: buttons, follow-ups and calls for a helper."""
