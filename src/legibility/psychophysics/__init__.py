"""Staircases, psychometric fits, confusion statistics and the two-phase experiment."""
