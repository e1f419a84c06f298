"""Whether plain results that stand alone in `ncaa/` are college basketball's, or a league of the user's own."""

from shared.data.schools import could_be_colleges as plays_here

__all__ = ["plays_here"]
