"""The exception for errors that the user can fix."""


class InputError(ValueError):
    """Invalid input. The message names the file, the location and the fix."""
