"""Closed forms and bounds for sums and series."""

from . import limits
from .topic import Topic

topic = Topic("Sums and series", after=limits.topic)
