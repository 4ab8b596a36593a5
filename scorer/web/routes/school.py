"""The former name of `teaching`."""

from scorer.web.routes.teaching import routes

__all__ = ["routes"]
