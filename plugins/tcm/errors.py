"""Errors that a user can act on. They are shown as one message, and never retried."""


class TcmError(Exception):
    """The message names the cause and, where there is one, the remedy."""


class GateError(TcmError):
    """A quality gate refused a stage's output."""


class NotFoundError(TcmError):
    """A user, a tag or a release that was asked for does not exist."""
