"""Standard inequalities between numbers."""

from . import numbers
from .topic import Topic

topic = Topic("Inequalities", after=numbers.topic)
