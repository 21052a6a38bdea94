from ..errors import RoadsegError


class GroundError(RoadsegError, ValueError):
    """A camera, pose or setting cannot be used to place the road on the ground."""
