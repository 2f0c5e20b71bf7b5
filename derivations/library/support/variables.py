"""Variables for general facts. None has a standard range."""

from ...terms import INTEGER, REAL, Var
from ...terms.linear import X, Y, Z
from ...terms.sorts import matrix, sequence, vector

x, y, z, b, c = (Var(name) for name in "xyzbc")
j, m, l = (Var(name, INTEGER) for name in "jml")
q, step = Var("q", INTEGER), Var("t", INTEGER)  # `step` is only ever bound
f, g = Var("f", sequence(REAL)), Var("g", sequence(REAL))

# Indices, and the arrays over them. M and M2 are X by Y, L is Y by Z, and B and C are square.
ix, ix2, iy, iz = Var("x", X), Var("x_prime", X), Var("y", Y), Var("z", Z)
u, v, w = (Var(name, vector(X)) for name in "uvw")
vy, wy = Var("v", vector(Y)), Var("w", vector(Y))
M, M2 = Var("M", matrix(X, Y)), Var("M_prime", matrix(X, Y))
L, L2 = Var("L", matrix(Y, Z)), Var("L_prime", matrix(Y, Z))
B, C = Var("M", matrix(X, X)), Var("L", matrix(X, X))
