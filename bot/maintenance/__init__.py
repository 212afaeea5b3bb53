"""What an operator does to a home: importing, backing up, forgetting and checking."""
