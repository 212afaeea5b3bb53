"""The first stage: the threads, pages and notes that may bear on a question."""
