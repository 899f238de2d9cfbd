"""One module for each question that a user brings."""
