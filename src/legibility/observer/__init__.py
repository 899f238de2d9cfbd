"""The engine: internal images in, confusions, thresholds and pair separations out."""
