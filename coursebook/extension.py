"""The name by which _config.yml loads the Sphinx extension."""

from .build.extension import setup

__all__ = ["setup"]
