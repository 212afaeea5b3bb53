"""Reading and cleaning text: encodings, dates, addresses, secrets and search terms."""
