"""Powers, roots, exponentials and logarithms."""
