"""The end of the chain of results that hold with high probability."""

from .bandits import topic as SAMPLING_TOPIC

__all__ = ["SAMPLING_TOPIC"]
