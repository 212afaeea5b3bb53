"""What the community knows: threads, their errors and their fixes. No vectors, no chat."""
