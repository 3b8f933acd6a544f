"""The exceptions, which the native module raises too."""


class Error(Exception):
    """A failure, with the message that the command line gives: no adapter, no room, or a scene past its limits."""


class InputError(Error, ValueError):
    """A scene, an argument or a path is wrong. The simulation is as it was."""
