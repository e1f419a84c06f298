"""`pressbox.ncaa`. `league` is `men` or `women`: by default the men's, unless the home has only the women's."""

from collections.abc import Sequence
from pathlib import Path

from ncaa_assets import MEN, WOMEN
from shared.api import Answer, Day, HomePath, edition_of, forecast_of, lookup
from shared.errors import PressboxError
from shared.home import Home

__all__ = [
    "bids",
    "bracket",
    "factors",
    "field",
    "follow",
    "predict",
    "resumes",
    "standings",
    "submission",
    "team",
    "tournament",
]
File = str | Path
Points = str | Sequence[int]
SCORING, NO_SEED_POINTS, SIMULATIONS = "10,20,40,80,160,320", "0,0,0,0,0,0", 30_000


@lookup
def predict(
    team: str,
    opponent: str,
    at_home: bool = False,
    *,
    league: str | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """The chance that one team beats another, and the score, on a neutral court unless the first is `at_home`."""
    from ncaa_assets import lookups
    from shared.ratings.pricing import scheduled_note

    edition = forecast_of(_league(league, home), home, as_of)
    ids = edition.names().opponents(team, opponent)
    table = lookups.predict(edition, *ids, at_home)
    where = f"at {table['team'][0]}" if at_home else "on a neutral court"
    return Answer(table, f"{edition.label}, {where}", scheduled_note(edition, *ids))


@lookup
def team(name: str, *, league: str | None = None, home: HomePath = None, as_of: Day = None) -> Answer:
    """A team's results beside our forecasts of them, then its games to come."""
    from ncaa_assets import lookups

    edition = edition_of(_league(league, home), home, as_of)
    id_ = edition.names().find(name)
    return Answer(lookups.team_games(edition, id_), f"{edition.label}: {lookups.team_in_words(edition, id_)}")


@lookup
def factors(name: str, *, league: str | None = None, home: HomePath = None, as_of: Day = None) -> Answer:
    """A team's four factors at each end of the floor, with ranks. Empty without box scores."""
    from ncaa_assets import lookups

    edition = edition_of(_league(league, home), home, as_of)
    return Answer(lookups.team_factors(edition, edition.names().find(name)), edition.label)


@lookup
def standings(
    conference: str | None = None, *, league: str | None = None, home: HomePath = None, as_of: Day = None
) -> Answer:
    """Records now and projected, and the odds of each conference's title and tournament."""
    from ncaa_assets import lookups

    edition = forecast_of(_league(league, home), home, as_of)
    return Answer(lookups.of_conference(edition.table("standings"), conference), edition.label)


@lookup
def resumes(
    conference: str | None = None, *, league: str | None = None, home: HomePath = None, as_of: Day = None
) -> Answer:
    """Wins above bubble, strength of record and quadrant records, the best first."""
    from ncaa_assets import lookups

    edition = forecast_of(_league(league, home), home, as_of)
    table = edition.table("resumes").sort("wins_above_bubble", descending=True, maintain_order=True)
    return Answer(lookups.of_conference(table, conference), edition.label)


@lookup
def field(*, league: str | None = None, home: HomePath = None, as_of: Day = None) -> Answer:
    """The projected field, with the last four in and the first four out."""
    from ncaa_assets import lookups

    edition = forecast_of(_league(league, home), home, as_of)
    table = lookups.projected_field(edition)
    return Answer(table, f"{edition.label}: the field as projected" + " on Selection Sunday" * ("real_seed" in table))


@lookup
def bids(
    conference: str | None = None, *, league: str | None = None, home: HomePath = None, as_of: Day = None
) -> Answer:
    """Each team's chance of a bid, of each seed and of each round, over whole simulated seasons."""
    from ncaa_assets import lookups

    edition = forecast_of(_league(league, home), home, as_of)
    return Answer(lookups.of_conference(lookups.bids(edition), conference), f"{edition.label}, projected")


@lookup
def tournament(
    *,
    force: str | Sequence[str] = (),
    field: File | None = None,
    final_four: str | None = None,
    league: str | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """Each team's exact odds of reaching each round, in the real field or else the projected one."""
    from ncaa_assets import lookups

    edition, wishes = forecast_of(_league(league, home), home, as_of), _several(force)
    table = lookups.tournament_odds(edition, field, final_four, wishes)
    supposing = f", supposing {', '.join(wishes)}" if wishes else ""
    if table["projected"][0]:
        note = "The field is projected, and these odds suppose it. `pressbox ncaa bids` allows for any other."
        return Answer(table, f"{edition.label}, projected field{supposing}", note)
    note = "" if table["title"].count() else "The last two rounds need the Final Four pairing: add --final-four A/B."
    return Answer(table, edition.label + supposing, note)


@lookup
def bracket(
    *,
    blank: bool = False,
    pool_size: int | None = None,
    scoring: Points = SCORING,
    seed_points: Points = NO_SEED_POINTS,
    picks: File | None = None,
    force: str | Sequence[str] = (),
    field: File | None = None,
    final_four: str | None = None,
    simulations: int = SIMULATIONS,
    seed: int = 0,
    out: File | None = None,
    league: str | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """The picks with the most expected points, or likeliest to win a pool. `out` is a folder for a page to print."""
    from ncaa_assets import lookups
    from ncaa_assets.brackets import entry

    if picks and pool_size is None:
        raise PressboxError("Pick rates matter only against a pool: add --pool-size N.")
    if blank and (force or pool_size):
        raise PressboxError("--blank makes no picks, so --force and --pool-size do not apply.")
    rules = entry.Rules.of(scoring, seed_points, pool_size, picks, simulations, seed)
    edition = forecast_of(_league(league, home), home, as_of)
    drawn = lookups.require_pairing(lookups.load_tournament(edition, field, final_four))
    wished = lookups.with_forced(drawn, edition.names(), _several(force))
    made = entry.blank(edition, drawn) if blank else entry.fill_in(edition, drawn, wished, rules)
    files = ["The table, and the page to print:", *(f"  {file}" for file in made.write(Path(out)))] if out else []
    title = f"{edition.label}{', projected field' * drawn.is_projected}: {made.aim.lower()}"
    return Answer(made.table, title, "\n".join([*made.remarks, *files]))


@lookup
def follow(
    entry: File,
    rivals: File | Sequence[File] = (),
    *,
    pool_size: int | None = None,
    scoring: Points = SCORING,
    seed_points: Points = NO_SEED_POINTS,
    picks: File | None = None,
    field: File | None = None,
    final_four: str | None = None,
    simulations: int = SIMULATIONS,
    seed: int = 0,
    league: str | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """A submitted bracket in its pool: a row for each `entry`, yours first, then one for each team to `root_for`."""
    from ncaa_assets import lookups
    from ncaa_assets.brackets import entry as entries

    rules = entries.Rules.of(scoring, seed_points, pool_size, picks, simulations, seed)
    edition = forecast_of(_league(league, home), home, as_of)
    drawn = lookups.require_pairing(lookups.load_tournament(edition, field, final_four))
    opening, files = lookups.before_first_game(Home.at(home), edition) or edition, [entry, *_several(rivals)]
    table, remarks = entries.follow(edition, drawn, list(map(Path, files)), rules, opening)
    return Answer(table, edition.label + ", projected field" * drawn.is_projected, "\n".join(remarks))


@lookup
def submission(*, home: HomePath = None, as_of: Day = None) -> Answer:
    """Kaggle's `ID,Pred`, for every pair of teams in both leagues: by default, as of before the first game."""
    import polars as pl

    from ncaa_assets import lookups

    both = [edition_of(league, home, as_of) for league in (MEN, WOMEN)]
    if as_of is None:
        both = [lookups.without_hindsight(Home.at(home), edition) for edition in both]
    men, women = map(lookups.season_of_edition, both)
    if men != women:
        raise PressboxError(f"The men's edition is of {men} and the women's of {women}. A submission needs one season.")
    note = "These forecasts have seen tournament results." * any(map(lookups.has_begun, both))
    return Answer(pl.concat(map(lookups.submission_rows, both)), " and ".join(one.label for one in both), note)


def _league(who: str | None, home: HomePath) -> str:
    from ncaa_assets.seasons import LEAGUE_WORDS
    from shared.publishing.editions import editions

    if who is None:
        return WOMEN if not editions(Home.at(home), MEN) and editions(Home.at(home), WOMEN) else MEN
    if who.lower() not in LEAGUE_WORDS:
        raise PressboxError(f"Unknown league {who!r}. Choose men or women.")
    return LEAGUE_WORDS[who.lower()]


def _several(given: File | Sequence[File]) -> list[str]:
    return [str(given)] if isinstance(given, File) else list(map(str, given))
