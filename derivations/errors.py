"""The error for a request that cannot be carried out as it stands."""


class UsageError(ValueError):
    """The message says what to change. A command prints it and exits with status 2."""
