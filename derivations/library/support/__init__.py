"""Standard facts that proofs and the prover need, by subject. The notes number none of them."""
