"""Standard inequalities between numbers."""

from . import tangents
from .topic import Topic

topic = Topic("Inequalities", after=tangents.topic)
