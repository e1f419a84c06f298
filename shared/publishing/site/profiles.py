"""The pages of teams and players. Each piece is made once for the league and dealt out. All text is escaped here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from html import escape
from operator import itemgetter

import polars as pl
from markupsafe import Markup

from shared.data.columns import with_defaults
from shared.data.sides import PLAYED, by_side
from shared.publishing.editions import Edition
from shared.publishing.site import drawing, tiles
from shared.publishing.site.content import Row, Table, filled, grouped, table
from shared.publishing.site.formats import figure, short_day
from shared.publishing.site.markup import Markers
from shared.publishing.site.view import View, slug
from shared.sport import Column

c = pl.col
SEASON = timedelta(days=330)
OFF_SEASON = timedelta(days=75)
FIELD = ("playoffs", "bid")
LOG = {
    **{"id": pl.String, "date": pl.Date, "opponent_id": pl.String, "opponent": pl.String, "event_id": pl.String},
    **{"where": pl.String, "result": pl.String, "chance": pl.Float64, "margin": pl.Float64, "game_id": pl.String},
}
"""What a sport's `results` may have, a row for each side. An `event_id` finds a game where dates are not sure."""
GAME = (Column("date", "Date", "day"), Column("opponent", "Opponent"), Column("where", "Where"))
FORECAST = (Column("chance", "Chance", ".0%"), Column("margin", "Margin", "+.1f"))
WHERE = pl.when("neutral").then(pl.lit("Neutral")).when("is_home").then(pl.lit("Home")).otherwise(pl.lit("Away"))


def result(score: str, other: str) -> pl.Expr:
    """Such as `W 101-99`."""
    letter = (c(score) - c(other)).sign().replace_strict({1: "W", 0: "D", -1: "L"}, return_dtype=pl.String)
    return pl.format("{} {}\u2013{}", letter, score, other)


def teams(to: Markers, record: pl.DataFrame, editions: Sequence[Edition]) -> Iterator[dict[str, str]]:
    """What fills the holes of each ranked row's page."""
    view, rating = to.view, to.view.league.rating
    tables = [to.dealt(one) for one in reversed([schedule(view), _log(view, record), *view.own("team_tables")])]
    standing, strengths, odds = tiles.standing(view), _strengths(view), _odds_history(view, editions)
    glossary = to.glossary(replace(view.rankings, columns=[rating, *view.columns]), *view.odds_tables)
    charted = [
        (one.heading + " odds" * (one.style.endswith("%") and " " not in one.heading), lines, one.style)
        for one, lines in ({rating: view.history} | odds).items()
    ]
    for row in view.rows:
        id_, place = row["id"], tiles.place(view, row)
        content = [
            f'<h2 class="unseen">Where things stand</h2>\n{standing[id_]}',
            f'<details><summary>What these mean</summary><dl>{glossary}</dl></details>\n<div class="halves">\n',
            *(drawing.timeline(heading, lines.get(id_, ()), style) for heading, lines, style in charted),
        ]
        if causes := view.causes.get(id_):
            content.append(f"<section><h2>Why the rating moved this week</h2>{tiles.causes(view, causes)}</section>")
        if own := strengths.get(id_):
            content.append(
                f'<section><h2>Strengths</h2><table class="strengths"><tbody>{own}</tbody></table></section>'
            )
        content += ["</div>\n", *(dealt.get(id_, "") for dealt in tables)]
        yield _holes(view.slugs[id_], row["name"], place, place, "".join(content))


def players(to: Markers) -> Iterator[dict[str, str]]:
    view, listed = to.view, to.view.players
    if not listed.rows:
        return
    history, first, glossary = view.own("player_history", {}), listed.columns[0], to.glossary(listed)
    for row, figures in zip(listed.rows, tiles.tiles(listed.rows, listed.columns), strict=True):
        place = f". No. {row['rank']} of {len(listed.rows)} {escape(view.league.title)} players."
        chart = drawing.timeline(first.heading, history.get(row["player_id"], ()), first.style)
        said = to.link(row["team_id"], row["team"]) + place, escape(row["team"]) + place
        yield _holes(slug(row["player_id"]), row["player"], *said, f"{figures}{chart}<dl>{glossary}</dl>\n")


def as_they_stood(to: Markers) -> Markup:
    """All the teams of an old edition."""
    view, sections = to.view, []
    standing, ahead = tiles.standing(view), grouped(schedule(view, days=7).rows, "id")
    for row in view.rows:
        id_ = row["id"]
        sections.append(f'<section id="t{view.slugs[id_]}"><h2 class="part">{escape(row["name"])}</h2>')
        sections.append(f'<p class="prose">{tiles.place(view, row)}</p>\n{standing[id_]}')
        if causes := view.causes.get(id_):
            sections.append(f"<h3>Why the rating moved</h3>{tiles.causes(view, causes)}")
        games = [_ahead(to, game) for game in ahead.get(id_, ())]
        sections.append(f"<h3>The week ahead</h3>{tiles.listing(games)}</section>\n" if games else "</section>\n")
    return Markup("".join(sections))


def _ahead(to: Markers, game: Row) -> tuple[str, str]:
    opponent = to.link(game["opponent_id"], game["opponent"])
    return f"{short_day(game['date'])}: {opponent} ({escape(game['where'])})", figure(game["chance"], ".0%")


def _holes(slug: str, name: str, standfirst: str, description: str, content: str) -> dict[str, str]:
    named = {"file": f"{slug}.html", "title": escape(name)}
    return named | {"standfirst": standfirst, "description": description, "content": content}


def schedule(view: View, days: int | None = None) -> Table:
    games = view.games.filter(c("date") < c("date").min() + timedelta(days=days)) if days else view.games
    sides = by_side(games.with_columns(away_margin=-c("home_margin").cast(pl.Float64))).sort(
        "date", maintain_order=True
    )
    sides = sides.with_columns(
        opponent_id="opp_id",
        opponent="opp_team",
        where=pl.coalesce(c("event").cast(pl.String), WHERE),
        chance="team_prob_win",
        draw=pl.when(c("draw_prob").cast(pl.Float64) > 0).then("draw_prob"),
    )
    columns = [*GAME, *FORECAST, Column("draw", "Draw", ".0%"), Column("total", "Total", ".1f")]
    shown = sides.filter(c("id").is_in(list(view.slugs))).select("id", "opponent_id", *(one.name for one in columns))
    return table("Still to play", shown, columns)


def _log(view: View, record: pl.DataFrame) -> Table:
    """The season's results, and any graded since, with the forecasts that we published for them."""
    own = view.own("results", _season_results)
    results, graded = _as_log(own), _as_log(_graded(record)).filter(c("date") < view.forecast.as_of)
    start = view.forecast.as_of - SEASON
    if results.height and not results["event_id"].count():
        start = min(results["date"])
    key = pl.coalesce("event_id", c("date").cast(pl.String)).alias("key")
    graded = graded.filter(c("date") >= start).with_columns(key).unique(["id", "opponent_id", "key"], keep="last")
    both = results.with_columns(key).join(graded, on=["id", "opponent_id", "key"], how="full", coalesce=True)
    recaps = {row["recap_id"]: f"recaps/{slug(row['recap_id'])}.html" for row in view.recapped.rows}
    log = both.select(
        "id",
        "opponent_id",
        "where",
        *(pl.coalesce(name, f"{name}_right") for name in ("date", "opponent", "result")),
        *(pl.coalesce(f"{name}_right", name).alias(name) for name in ("chance", "margin")),
        result_link=c("game_id").replace_strict(recaps, default=None, return_dtype=pl.String),
    )
    note = "The chance and margin are our last published forecast of the game."
    note += " Where there was none, they are the model's on the eve of it." * bool(results["chance"].count())
    log = log.filter(c("id").is_in(list(view.slugs))).sort("date", "opponent_id", "result", descending=True)
    return table("Results", log, [*GAME, Column("result", "Result"), *FORECAST], note * bool(log["chance"].count()))


def _as_log(games: pl.DataFrame) -> pl.DataFrame:
    if games.is_empty():
        return pl.DataFrame(schema=LOG)
    return with_defaults(games, LOG).select(LOG.keys()).cast(pl.Schema(LOG))


def _season_results(view: View) -> pl.DataFrame:
    if (games := view.table("season_games")).is_empty():
        return games
    sides = by_side(games.filter(PLAYED))
    return sides.with_columns(
        opponent_id="opp_id", opponent="opp_team", where=WHERE, result=result("score", "opp_score")
    )


def _graded(record: pl.DataFrame) -> pl.DataFrame:
    """From each side, with a game's live forecast after its replayed one."""
    if record.is_empty():
        return record
    p_b, b_won = 1 - c("p_a") - c("p_draw"), ~c("a_won")
    return pl.concat(
        record.select(
            "date", "event_id", "kind", id=f"{a}_id", opponent_id=f"{b}_id", opponent=f"{b}_name", chance=chance,
            margin=sign * c("margin"),
            result=pl.coalesce(result(f"{a}_score", f"{b}_score"), pl.when(won).then(pl.lit("W")), pl.lit("L")),
        )
        for a, b, chance, won, sign in (("a", "b", c("p_a"), c("a_won"), 1), ("b", "a", p_b, b_won, -1))
    ).sort("kind", descending=True, maintain_order=True)  # fmt: skip


def _strengths(view: View) -> dict[str, str]:
    """Rows of each column's value and rank: as given in `<column>_rank`, or else among these rows."""
    if not (given := view.own("strengths", None)):
        return {}
    found = dict.fromkeys(view.slugs, "")
    for column in given.columns:
        name, start = column.name, f'<tr><th class="text" scope="row">{escape(column.heading)}</th>'
        rows = [row for row in given.rows if row[name] is not None]
        rows.sort(key=itemgetter(name), reverse=name not in view.own("LOW_FIRST"))
        for place, row in enumerate(rows, start=1):
            if row["id"] in found:
                rank = row.get(f"{name}_rank") or place
                bar = f'<span class="bar" style="--p:{max(1 - (rank - 1) / len(rows), 0):.2f}"></span>'
                value = escape(figure(row[name], column.style))
                found[row["id"]] += f"{start}<td>{value}</td><td>{bar}</td><td>No. {rank}</td></tr>"
    return found


def _odds_history(view: View, editions: Sequence[Edition]) -> dict[Column, dict[str, list[tuple[date, float]]]]:
    """The odds of the field and of the title, as published this season."""
    columns = filled(view.league.title_odds, view.odds)
    if not columns or "event" in view.odds:
        return {}
    charted, since = [one for one in columns[:-1] if one.name in FIELD] + columns[-1:], view.forecast.as_of
    weeks: list[pl.DataFrame] = []
    for one in (view.forecast, *(one for one in reversed(editions) if one.as_of < view.forecast.as_of)):
        if since - one.as_of > OFF_SEASON or view.forecast.as_of - one.as_of > SEASON or not one.has("title_odds"):
            break
        odds, since = one.table("title_odds"), one.as_of
        crowned = columns[-1].name in odds and odds[columns[-1].name].max() == 1
        if crowned and weeks and weeks[-1][columns[-1].name].max() != 1:  # last season's champion
            break
        weeks.append(with_defaults(odds, {column.name: None for column in charted}).with_columns(date=one.as_of))
    if not weeks:
        return {}
    history = pl.concat(reversed(weeks), how="diagonal_relaxed")
    return {one: dict(history.select("id", "date", one.name).drop_nulls().rows_by_key("id")) for one in charted}
