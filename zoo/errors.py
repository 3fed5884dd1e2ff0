"""The two kinds of failure that reach a user as a message, never as a traceback."""


class ZooError(Exception):
    """Some work failed: a damaged file, a diverged run. Commands exit with status 1."""


class UsageError(ZooError, ValueError):
    """The call was wrong: an unknown name, a value out of range. Commands exit with status 2."""
