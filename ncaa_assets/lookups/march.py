"""The tournament, real or projected, and Kaggle's submission."""

import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np
import polars as pl

from ncaa_assets.brackets.tournament import Tournament, paired
from ncaa_assets.pricing import Pricer
from ncaa_assets.seasons import sunday_of
from shared.data.names import Names, fold
from shared.errors import PressboxError
from shared.home import Home
from shared.publishing.editions import Edition, editions
from shared.publishing.tables import rounded

c = pl.col
GOALS = {"64": 0, "32": 1, "16": 2, "8": 3, "4": 4, "final": 5, "title": 6}
GOAL_WORDS = {"eight": "8", "four": "4", "2": "final", "1": "title", "champion": "title"}


def season_of_edition(edition: Edition) -> int:
    return int(edition.table("strengths")["season"][0])


def tournament_odds(
    edition: Edition, field_file: str | Path | None = None, final_four: str | None = None, force: Sequence[str] = ()
) -> pl.DataFrame:
    """Each team's exact odds of reaching each round, in the real field or else the projected one."""
    drawn = with_forced(load_tournament(edition, field_file, final_four), edition.names(), force)
    return rounded(drawn.odds(Pricer.of(edition)), 6).with_columns(projected=drawn.is_projected)


def before_first_game(home: Home, edition: Edition) -> Edition | None:
    """The last weekly edition of the same season that has seen none of its tournament."""
    for earlier in reversed([one for one in editions(home, edition.league) if one.as_of <= edition.as_of]):
        if season_of_edition(earlier) != season_of_edition(edition):
            break
        if not has_begun(earlier):
            return earlier
    return None


def without_hindsight(home: Home, edition: Edition) -> Edition:
    if earlier := before_first_game(home, edition):
        return earlier
    raise PressboxError(
        f"The edition of {edition.label} has seen tournament results, and there is none from before them. "
        f"Publish one with `pressbox run ncaa --as-of {sunday_of(season_of_edition(edition)) + timedelta(days=1)}`."
    )


def has_begun(edition: Edition) -> bool:
    """Without a field to go by, any post-season result counts."""
    results, field = edition.table("postseason"), edition.table("field")["id"]
    return not (results.filter(c("winner").is_in(field.implode())) if len(field) else results).is_empty()


def load_tournament(
    edition: Edition, field_file: str | Path | None = None, final_four: str | None = None
) -> Tournament:
    """A field from a file, or the edition's own, or else its projection, with the results so far locked."""
    field = edition.table("field")
    if field_file:
        from ncaa_assets.sources.brackets import read_field  # other look-ups are spared the reader's import

        field = read_field(edition, Path(field_file))
    if field.is_empty() and edition.has("projected_field") and not has_begun(edition):
        field = edition.table("projected_field").drop_nulls("seed").with_columns(line=None)
    if field.is_empty():
        raise PressboxError(
            f"The edition of {edition.label} has no tournament field, real or projected. "
            "Give --field FILE with columns region, seed and team."
        )
    if final_four:
        regions = Names(((region, region) for region in field["region"]), "region", partial=True)
        sides = [regions.find(side.strip()) for side in re.split(r"[/,]", final_four)]
        if len(sides) != 2 or sides[0] == sides[1]:
            raise PressboxError("--final-four takes two regions that meet, with a slash between them.")
        stated = paired(field, *sides)
        if field["meets"].count() and not stated["meets"].equals(field["meets"]):
            raise PressboxError(f"The field has {sides[0]} meeting {field.filter(region=sides[0])['meets'][0]}.")
        field = stated
    slots = edition.table("field_slots" if edition.has("field_slots") else "slots")  # as version 0.1 named it
    return Tournament.build(edition.league, field, slots, edition.table("postseason"))


def require_pairing(tournament: Tournament) -> Tournament:
    if not tournament.is_paired:
        first, *others = sorted(set(tournament.field["region"]))
        choices = " or ".join(f'--final-four "{first}/{other}"' for other in others)
        raise PressboxError(f"Which regions meet in the Final Four? No source says. Add {choices}.")
    return tournament


def with_forced(tournament: Tournament, names: Names, wishes: Sequence[str]) -> Tournament:
    """Each wish is a team, or `team:round` for how far it goes: `Yale:16`. A team alone wins the title."""
    for wish in wishes:
        team, _, words = wish.rpartition(":") if ":" in wish else (wish, "", "title")
        goal = re.sub(r"^(round of|sweet|elite|final(?= ?(four|4))) ?", "", fold(words))
        if (rounds := GOALS.get(GOAL_WORDS.get(goal, goal))) is None:
            raise PressboxError(f"{words!r} is not a round. Choose from {', '.join(GOALS)}.")
        if (id_ := names.find(team.strip())) not in tournament.bracket.entrants:
            raise PressboxError(f"{names.shown[id_]} is not in the field.")
        if rounds > GOALS["4"]:
            require_pairing(tournament)
        tournament = tournament.forcing(id_, rounds)
    return tournament


def submission_rows(edition: Edition) -> pl.DataFrame:
    """`ID,Pred` for every pair of one league's teams. Those in the field are priced where they would meet."""
    pricer, season = Pricer.of(edition), season_of_edition(edition)
    ids = pricer.strengths["id"].sort().to_list()
    if foreign := [id_ for id_ in ids if not re.fullmatch(r"[13]\d{3}", id_)]:
        raise PressboxError(
            f"A submission needs Kaggle's team ids, and {edition.names().shown[foreign[0]]} has none. "
            f"Put the {season} competition's files in the home's inbox/ncaa (or the --data folder), and run again."
        )
    chances = pricer.matrix(ids).copy()
    if edition.table("field").height:
        tournament = load_tournament(edition)
        bracket, in_slot = tournament.bracket, tournament.chances(pricer)
        places = np.searchsorted(ids, bracket.entrants)
        under = [[entrant] for entrant in range(len(places))]
        for slot, (left, right) in enumerate(bracket.sides):
            for one, other in ((under[left], under[right]), (under[right], under[left])):
                chances[np.ix_(places[one], places[other])] = in_slot(slot)[np.ix_(one, other)]
            under.append(under[left] + under[right])
    low, high = np.triu_indices(len(ids), 1)
    pairs = pl.DataFrame(
        {"low": pl.Series(ids)[low], "high": pl.Series(ids)[high], "Pred": chances[low, high].round(6)}
    )
    return pairs.select(pl.format(f"{season}_{{}}_{{}}", "low", "high").alias("ID"), "Pred")
