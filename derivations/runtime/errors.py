"""Errors as a user sees them."""


class UsageError(ValueError):
    """The message says what to change. A command prints it and exits with status 2."""


def internal_error(error: Exception) -> str:
    return f"it met an internal error ({type(error).__name__}: {str(error)[:500]})"
