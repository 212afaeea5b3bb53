"""The second stage, by fitted weights: the probability that each candidate fix solves the question."""
