"""The failures that a user can do something about."""

NO_ROOT_CERTIFICATES = (
    "On a Mac, a Python from python.org trusts no site until you run its Install Certificates.command."
)


class SeenitError(Exception):
    """Its text names the cause and the remedy, and is shown as it is, with no traceback."""


class TooLargeError(SeenitError):
    """The input is past a stated limit."""


class BusyError(SeenitError):
    """Another process is writing to this home. Trying again later will work."""
