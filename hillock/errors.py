"""The errors that Hillock raises. Each message says what failed and what to do next."""


class HillockError(Exception):
    """Base of every error that a caller or user can mend."""


class InputError(HillockError):
    """A question, statement, file or setting cannot be used as given."""


class StoreError(HillockError):
    """The memory's file cannot be opened or written."""


class ModelError(HillockError):
    """A model or an optional extra is missing or cannot be loaded."""
