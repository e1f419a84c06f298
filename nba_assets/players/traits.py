"""The names of what is measured about a player."""

from nba_assets.settings import BOX

# Every trait is zero for a newcomer, so minutes that no known player fills are a newcomer's.
ABILITIES = [*BOX, "production", "impact", "trust", "leading", "experience", "veteran"]
CONDITIONS = ["fatigue", "rust"]
"""Traits that pass within a few games, and so are no part of his rating."""
TRAITS = [*ABILITIES, *CONDITIONS]
WEIGHED = [*TRAITS, "absent"]
"""What the champion weighs in a line-up."""
SCORING = [*BOX, "pace", "scoring"]
"""What the model of totals does."""
RECORDED = [*TRAITS, "scoring", "pace", "on_court", "on_off", "workload"]
STYLE = [f"style_{name}" for name in ("minutes", *BOX)]
"""What he does in a typical recent game, by which the Elastic model finds his archetype."""
