"""The second stage by a language model, where an operator has set one: it picks quotes, and may write a suggestion."""
