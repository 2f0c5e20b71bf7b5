"""Errors as a user sees them."""


class UsageError(ValueError):
    """The message says what to change. A command prints it and exits with status 2."""


class FalseKeyError(UsageError):
    """A claim of a homework, or the check of one of its answers, is refuted. The status is 1."""


def internal_error(error: Exception) -> str:
    return f"it met an internal error ({type(error).__name__}: {str(error)[:500]})"
