"""Whether plain results that stand alone in `cfb/` are college football's, or a league of the user's own."""

from shared.data.schools import could_be_colleges as plays_here

__all__ = ["plays_here"]
