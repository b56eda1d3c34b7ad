"""Starting a server. Nothing here imports the numerics, which take seconds to load."""


class CannotStart(Exception):
    """The reason and the remedy, in one line."""
