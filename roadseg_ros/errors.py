"""Every error that the package raises for bad input. Each message names the cause in one line."""


class RoadsegError(Exception):
    """The base of all errors that a caller is expected to handle."""


class FrameError(RoadsegError, ValueError):
    """An image cannot be used as a frame."""


class SampleError(RoadsegError, ValueError):
    """A sample cannot be added or removed."""


class SettingError(RoadsegError, ValueError):
    """A method or setting is unknown, unavailable or out of range."""


class ModelError(RoadsegError):
    """A model cannot be read or written."""


class MediaError(RoadsegError):
    """A picture, video, bag or other file cannot be read or written."""
