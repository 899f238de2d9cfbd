"""Units, displays and the eye's filters: ink images in, internal images out."""
