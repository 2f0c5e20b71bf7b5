"""Homework: one file gives the problem sheet, the marks of a class and an autograder."""

from .gradescope import autograder
from .grading import grade
from .points import Marking
from .prechecks import Precheck, precheck
from .sheets import sheet

__all__ = ["Marking", "Precheck", "autograder", "grade", "precheck", "sheet"]
