"""The marking page: `coursebook mark`."""

from .server import serve

__all__ = ["serve"]
