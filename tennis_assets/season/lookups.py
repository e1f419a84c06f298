"""A user's draw file, beside a published edition."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from shared.data.reading import read
from shared.data.refusals import find_ids
from shared.errors import PressboxError
from tennis_assets.lookups import Tour, knowing_most
from tennis_assets.pricing import Prices
from tennis_assets.season.draws import Draw, since_its_start
from tennis_assets.sources.schedule import DRAW, draw_lines

c = pl.col


def read_draw(path: Path) -> pl.DataFrame:
    lines = draw_lines(read(path, replace(DRAW, aliases={**DRAW.aliases, "player": ("name", "player_name")})))
    if lines["file"].n_unique() != 1:
        raise PressboxError(f"{path} must hold one draw, with at least two players.")
    return lines


def tour_of_draw(candidates: Sequence[Tour], lines: pl.DataFrame) -> Tour:
    """Any name that the likeliest tour lacks is reported later, with its row."""
    return knowing_most(candidates, lines.filter(~c("bye"), ~c("unfilled"))["name"].to_list())[0]


def draw_of(tour: Tour, lines: pl.DataFrame, *, follow: bool = True) -> Draw:
    """The draw on these lines, with the results that the edition has of it."""
    named = lines.with_columns(id=pl.when(~c("bye"), ~c("unfilled")).then("name"))
    hint = " Write `Qualifier` for a player without a rating."
    draw = Draw.of(lines.with_columns(find_ids(named, ["id"], tour.names.find, hint)))
    if follow and tour.edition.has("recent_matches"):
        draw = draw.following(since_its_start(tour.edition.table("recent_matches"), lines))
    return draw.as_usual(Prices.read(tour.edition).tournaments)


def draw_chances(tour: Tour, draw: Draw) -> np.ndarray:
    return draw.chances(Prices.read(tour.edition), tour.edition.table("rankings"))
