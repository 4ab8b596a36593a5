"""The root of the errors that are a user's to mend."""


class SwineherdError(Exception):
    """Input that cannot be used. The message names the cause and is fit to show as it is."""
