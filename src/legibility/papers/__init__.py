"""One module for each paper's reproduction."""
