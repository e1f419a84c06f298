"""The `pressbox` command. Each command imports what it needs when it runs, so that help and look-ups are quick."""

import os
import signal
import sys

import typer

from shared.cli import games, jobs, lookups, odds, tune, up
from shared.cli.processes import leave_quietly, spare_the_collector
from shared.errors import PressboxError
from shared.sport import installed_sports


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Weekly rankings and forecasts, from public results.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    doing = (jobs.demo, jobs.run, jobs.update, jobs.backtest, jobs.replay, tune.tune, up.up)
    asking = (
        lookups.status,
        lookups.rankings,
        games.games,
        lookups.predict,
        lookups.compare,
        lookups.record,
        lookups.sql,
        lookups.sources,
        lookups.settings,
        odds.odds,
    )
    for command in (*doing, *asking):
        app.command()(command)
    for sport in installed_sports().values():
        if sport.has("cli"):
            app.add_typer(sport.module("cli").app, name=sport.name, no_args_is_help=True)
    return app


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # a Windows pipe lacks most letters
    signal.signal(signal.SIGINT, leave_quietly)
    spare_the_collector()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    try:
        build_app()(prog_name="pressbox")
    except (PressboxError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
