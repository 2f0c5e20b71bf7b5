"""Results written out for people: lecture notes, a bare formula, and one result in a terminal."""
