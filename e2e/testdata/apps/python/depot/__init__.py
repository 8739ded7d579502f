"""A small service that mirrors releases and tells subscribers about them."""

from .settings import Settings

__all__ = ["Settings"]
