"""The traits that each team brought to each past game, as expected the day before and at tip-off."""

import numpy as np
import polars as pl

from nba_assets.players import availability
from nba_assets.players.minutes import REGULAR_MINUTES, court_shares
from nba_assets.players.traits import RECORDED
from nba_assets.schedule import with_circumstances

c = pl.col
BROUGHT = [f"{when}_{trait}" for when in ("expected", "active") for trait in (*RECORDED, "absent")]
LUCK = ["three_point_luck", "free_throw_luck"]


def with_shares(players: pl.DataFrame, minutes: str = "expected_minutes") -> pl.DataFrame:
    return players.with_columns(share=court_shares(*(players[name].to_numpy() for name in ("slot", minutes, "chance"))))


def team_totals(players: pl.DataFrame, values: np.ndarray, n_slots: int) -> np.ndarray:
    """For each `slot`, the sum of the rows of `values` that its players point at, weighted by `share`."""
    from scipy.sparse import coo_array

    slot, row, share = (players[name].to_numpy() for name in ("slot", "row", "share"))
    return coo_array((share, (slot, row)), (n_slots, len(values))) @ values


def arrivals(form: pl.DataFrame) -> pl.DataFrame:
    """Regulars in their first game for a new team, pointing at their last appearance for the old one."""
    moves = form.select(
        slot=c("slot").gather("next"),
        row="place",
        expected_minutes=c("expected_minutes").cast(pl.Float64),
        chance=pl.when(availability.ARRIVED.gather("next")).then(1.0),
        in_rotation=False,
    )
    return moves.drop_nulls("chance")


def line_ups(form: pl.DataFrame, games: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The tables `attendance`, `team_lineups` and `lineups`. A team's traits are null where no player was known."""
    slots = availability.team_games(form, games)
    form = availability.with_slots(form, slots)
    candidates = availability.candidates(form, slots)
    attendance = availability.attendance(candidates, slots)
    expected = availability.with_chance(candidates, attendance).with_columns(in_rotation=availability.IN_ROTATION)
    checked = c("boxed") & (c("expected_minutes") >= REGULAR_MINUTES)
    played = pl.when(checked).then(c("played").cast(pl.Float64)).otherwise("chance")
    active = expected.select("slot", "row", "expected_minutes", played.alias("chance"), "in_rotation")
    traits = form.select(RECORDED).to_numpy().astype(float, order="C")

    def brought(players: pl.DataFrame) -> np.ndarray:
        lacking = players.select((1 - c("chance")) * c("expected_minutes") / 48 * c("in_rotation")).to_series()
        absent = np.bincount(players["slot"], lacking, slots.height)
        return np.column_stack([team_totals(with_shares(players), traits, slots.height), absent]).astype(np.float32)

    totals = np.hstack([brought(expected), brought(active.vstack(arrivals(form)))])
    totals[np.bincount(expected["slot"], minlength=slots.height) == 0] = np.nan
    happened = {name: np.bincount(form["slot"], form[name], slots.height) for name in (*LUCK, "minutes", "possessions")}
    teams = (
        with_circumstances(slots)
        .hstack(pl.DataFrame(totals, schema=BROUGHT, orient="row").fill_nan(None))
        .with_columns(
            **{name: pl.when("boxed").then(pl.Series(sums, dtype=pl.Float32)) for name, sums in happened.items()},
            opener=c("number") == 0,
        )
        .sort("date", "game_id", "is_home")
    )
    return {"attendance": attendance, "team_lineups": teams, "lineups": surpluses(teams, BROUGHT + LUCK)}


def surpluses(team_lineups: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """One row per played game: the home team's surplus in each of `columns`, or zero where it is unknown."""
    home, away = of_home_and_away(c(columns).cast(pl.Float32))
    games = team_lineups.select(c("game_id", "date").gather_every(2), pl.any_horizontal(of_home_and_away(c("boxed"))))
    return games.hstack((team_lineups.select(home) - team_lineups.select(away)).fill_null(0))


def of_home_and_away(value: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """`team_lineups` has two rows a game, the visitors' first."""
    return value.gather_every(2, 1), value.gather_every(2)
