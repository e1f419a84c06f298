from shared.cli.output import show
from shared.home import Home
from shared.sport import Sport


def show_scoreboard(home: Home, sport: Sport) -> None:
    import polars as pl

    for league in sport.leagues:
        if (path := home / "reports" / league.name / "scoreboard.parquet").exists():
            show(
                pl.read_parquet(path).select("league", "model", "games", "log_loss", "gap_to_champion", "gap_to_market")
            )
