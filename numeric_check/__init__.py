"""Random MDPs, solvers and search, in NumPy alone."""
