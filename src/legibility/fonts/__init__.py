"""A path or family name becomes a face, and text becomes ink images."""
