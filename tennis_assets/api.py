"""`pressbox.tennis`. The tour is found from the names, unless `league` gives it."""

from dataclasses import replace
from pathlib import Path

from shared import atomic
from shared.api import Answer, Day, HomePath, as_day, lookup
from shared.errors import PressboxError
from shared.home import Home

__all__ = ["draw", "history", "player", "predict", "sets"]

CONDITIONS = ("event", "surface", "best_of")


def _conditions(event: str | None, surface: str | None, best_of: int | None) -> str:
    surface = surface or "hard"
    return f"{f'{event}, {surface}' if event else surface.capitalize()}, best of {best_of or 3}"


@lookup
def predict(
    a: str,
    b: str,
    surface: str | None = None,
    best_of: int | None = None,
    *,
    league: str | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """Each player's chance in a match between them. By default it is their scheduled match, if they have one."""
    from tennis_assets.lookups import forecast, tour_of, tours

    tour = tour_of(tours(Home.at(home), league, as_day(as_of)), [a, b])
    table = forecast(tour, a, b, surface and surface.lower(), best_of)
    return Answer(table.drop(CONDITIONS), f"{_conditions(*table.select(CONDITIONS).row(0))}; {tour.edition.label}")


@lookup
def sets(
    a: str,
    b: str,
    surface: str | None = None,
    best_of: int | None = None,
    *,
    event: str | None = None,
    final_set: str | None = None,
    market: str = "sets",
    league: str | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """One market of a match, from A's side: sets, over, handicap, tiebreaks, or players for their holds of serve."""
    answers = markets(a, b, surface, best_of, event, final_set, league, home, as_of)
    if market not in answers:
        raise PressboxError(f"The market must be one of {', '.join(answers)}, not {market!r}.")
    titles = dict.fromkeys([answers["players"].title, answers[market].title])
    return Answer(answers[market].table, "\n".join(titles))


def markets(
    a: str,
    b: str,
    surface: str | None,
    best_of: int | None,
    event: str | None,
    final_set: str | None,
    league: str | None,
    home: HomePath,
    as_of: Day,
) -> dict[str, Answer]:
    from tennis_assets import lookups

    tour = lookups.tour_of(lookups.tours(Home.at(home), league, as_day(as_of)), [a, b])
    tables = lookups.sets(tour, a, b, surface and surface.lower(), best_of, event, final_set)
    match, first = tables["match"].row(0, named=True), tables["players"]["player"][0]
    titles = {
        "players": f"{_conditions(*map(match.get, CONDITIONS))}, final set: {match['final_set']}; {tour.edition.label}",
        "sets": f"Sets, {first} first",
        "over": f"Total games: {match['games']:.1f} expected",
        "handicap": f"Game handicaps for {first}, whose expected lead is {match['margin']:+.1f}",
        "tiebreaks": "Tiebreaks",
    }
    return {name: Answer(tables[name], title) for name, title in titles.items()}


@lookup
def player(
    name: str, *, chart: str | Path | None = None, league: str | None = None, home: HomePath = None, as_of: Day = None
) -> Answer:
    """A player's ratings and ranks. A chart of the career is saved as `chart`, by default in HOME/charts/."""
    from tennis_assets.lookups import career_chart, profile, tour_of, tours
    from tennis_assets.matches.names import slug

    tour = tour_of(tours(Home.at(home), league, as_day(as_of), with_retired=True), [name])
    id_ = tour.names.find(name)
    stem = f"{tour.edition.league}-{slug(tour.names.shown[id_])[:80]}-{slug(id_)[:80]}"
    path = Path(chart or Home.at(home) / "charts" / f"{stem}.png")
    atomic.write_bytes(path, career_chart(tour, id_))
    title, table = profile(tour, id_)
    return Answer(table, f"{title}; {tour.edition.label}", f"Career chart: {path}")


@lookup
def draw(
    file: str | Path,
    surface: str | None = None,
    best_of: int | None = None,
    *,
    results: bool = True,
    out: str | Path | None = None,
    league: str | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """Each player's exact chance of every round, given the `results` so far. `out` is a .pdf or .png to print."""
    from tennis_assets.lookups import tours
    from tennis_assets.season.lookups import draw_chances, draw_of, read_draw, tour_of_draw

    kind = Path(out).suffix.lower() if out else None
    if kind not in (None, ".pdf", ".png"):
        raise PressboxError(f"The printed draw must end in .pdf or .png, and {out} does not.")
    lines = read_draw(Path(file))
    tour = tour_of_draw(tours(Home.at(home), league or lines["league"][0], as_day(as_of)), lines)
    drawn = draw_of(tour, lines, follow=results)
    drawn = replace(
        drawn,
        surface=surface.lower() if surface else drawn.surface,
        best_of=drawn.best_of if best_of is None else best_of,
    )
    chances = draw_chances(tour, drawn)
    played = f"; {len(drawn.results)} played" if drawn.results else ""
    if out:
        from shared.evaluation.plots import png
        from shared.publishing.sheet import pdf
        from tennis_assets.season.sheet import draw_sheet

        subtitle = _conditions(None, drawn.surface, drawn.best_of) + played
        figure = draw_sheet(drawn, chances, tour.names.shown, subtitle, tour.edition.label)
        atomic.write_bytes(Path(out), pdf(figure) if kind == ".pdf" else png(figure, dpi=200))
    conditions = _conditions(drawn.event, drawn.surface, drawn.best_of)
    title = f"The chance of reaching each round. {conditions}{played}; {tour.edition.label}"
    return Answer(drawn.odds(chances, tour.names.shown).drop("id"), title, f"To print: {out}" if out else "")


@lookup
def history(year: int, player: str | None = None, *, league: str | None = None, home: HomePath = None) -> Answer:
    """A year's matches from each player's side, with the rating before and after, and every Elo."""
    from tennis_assets.lookups import history

    return Answer(history(Home.at(home), year, player, league))
