"""Averages under a distribution, divergences and soft maxima, and the results that use them."""
