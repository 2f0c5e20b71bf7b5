"""A file in, its pieces out: prose, structure, and formulas cut into relations."""
