"""`seenit serve`: every configured front end in one process, watched over."""
