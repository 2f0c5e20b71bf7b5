"""Planning in a known model."""

from . import optimality
from .topic import Topic

topic = Topic("Planning in a known model", after=optimality.topic)
