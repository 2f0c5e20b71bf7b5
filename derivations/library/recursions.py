"""Sequences that obey a recursion."""

from . import basics
from .topic import Topic

topic = Topic("Recursions", after=basics.topic)
