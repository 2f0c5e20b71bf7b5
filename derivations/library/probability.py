"""Events, expectations and tail bounds."""

from . import fitted
from .topic import Topic

topic = Topic("Probability", after=fitted.topic)
