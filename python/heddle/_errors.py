"""What this package raises."""


class SetupError(ImportError):
    """A client cannot run on Heddle in this process."""


class UnsupportedError(NotImplementedError):
    """An operation of a client needs something that Heddle lacks."""


class UntriedReleaseWarning(UserWarning):
    """This release of a client has not been tried on Heddle."""
