"""Season totals: each team's record, RPI and the write-up's statistics."""

import polars as pl

from ncaa_assets.boxes import by_team, possessions

c = pl.col
TEAM = ("league", "season", "team_id")
WRITE_UP_STATS = ("ppg", "oe", "de", "fge", "orb_rate", "rpi", "win_pct", "epr")


def season_records(results: pl.DataFrame) -> pl.DataFrame:
    """One row per team and season. Rates that need a box score use only the games that have one."""
    sides = by_team(results).with_columns(won=c("score") > c("opp_score"))
    boxed = c("fga").is_not_null()
    trips = possessions().sum()
    totals = sides.group_by(TEAM).agg(
        wins=c("won").sum().cast(pl.Int64),
        losses=(~c("won")).sum().cast(pl.Int64),
        win_pct=c("won").mean(),
        ppg=c("score").mean(),
        oe=c("score").filter(boxed).sum() / trips,
        de=c("opp_score").filter(boxed).sum() / trips,
        fge=(c("fgm") + 0.5 * c("fg3m")).sum() / c("fga").sum(),
        orb_rate=c("orb").sum() / (c("orb") + c("opp_drb")).sum(),
        epr=(trips + (c("orb") - c("tov")).sum()) / trips,
    )
    return totals.join(_rpi(sides), on=TEAM).with_columns(c(WRITE_UP_STATS).fill_nan(None).round(6)).sort(TEAM)


def _rpi(sides: pl.DataFrame) -> pl.DataFrame:
    """25% own record, 50% opponents' record in their other games, 25% the same figure for those opponents."""
    opponent, meeting = ("league", "season", "opp_id"), (*TEAM, "opp_id")
    lost = ~c("won")
    other_wins = lost.sum().over(opponent).cast(pl.Float64) - lost.sum().over(meeting)
    other_games = pl.len().over(opponent) - pl.len().over(meeting)
    sides = sides.select(*meeting, "won", opponents=(other_wins / other_games).fill_nan(0.5))
    teams = sides.group_by(TEAM).agg(c("won", "opponents").mean())
    second_hand = sides.select(meeting).join(teams, left_on=opponent, right_on=TEAM, maintain_order="left")
    teams = teams.join(second_hand.group_by(TEAM).agg(theirs=c("opponents").mean()), on=TEAM)
    return teams.select(*TEAM, rpi=0.25 * c("won") + 0.5 * c("opponents") + 0.25 * c("theirs"))
