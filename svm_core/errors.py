"""The one error that is shown to users as it is."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""
