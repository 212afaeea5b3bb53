"""The failures that a user can do something about."""


class SeenitError(Exception):
    """Its text names the cause and the remedy, and is shown as it is, with no traceback."""


class TooLargeError(SeenitError):
    """The input is past a stated limit."""


class BusyError(SeenitError):
    """Another process is writing to this home. Trying again later will work."""
