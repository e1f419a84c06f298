"""Twenty-five kinds of player, found by k-means on recent box-score form."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from nba_assets.players.traits import STYLE

c = pl.col
COUNT = 25
SEASONS = 3
SAMPLE = 8_000
HABITS = {
    "style_points": "scores",
    "style_free_throws_attempted": "draws fouls",
    "style_threes_attempted": "shoots threes",
    "style_offensive_rebounds": "crashes the offensive glass",
    "style_defensive_rebounds": "rebounds",
    "style_assists": "creates for others",
    "style_steals": "gets steals",
    "style_blocks": "protects the rim",
}
ROLES = ((32, "Leading player"), (26, "Starter"), (18, "Rotation player"), (10, "Reserve"), (0, "Deep reserve"))


@dataclass(frozen=True)
class Archetypes:
    """Centres in box-score units a game, from most minutes to fewest. With no box scores there are none."""

    centres: np.ndarray
    scale: np.ndarray

    def predict(self, frame: pl.DataFrame, /) -> np.ndarray:
        """The nearest centre to each row, numbered from zero."""
        if not len(self.centres):
            return np.zeros(frame.height, dtype=int)
        centres = self.centres / self.scale
        nearness = frame.select(STYLE).to_numpy() @ (2 * centres / self.scale).T
        nearness -= (centres**2).sum(axis=1)
        return nearness.argmax(axis=1)


def training_rows(form: pl.DataFrame, season: int) -> pl.DataFrame:
    """An even sample of the seasons before `season`, or of that season itself where there are none."""
    form = form.select("season", "player_id", *STYLE)
    earlier = form.filter(c("season").is_between(season - SEASONS, season - 1))
    rows = earlier if earlier.height else form.filter(season=season)
    by_player = rows.select(pl.arg_sort_by("player_id", maintain_order=True)).to_series()
    return rows.select(STYLE)[by_player.gather_every(rows.height // SAMPLE + 1)]


def fit_archetypes(rows: pl.DataFrame) -> Archetypes:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    points = rows.to_numpy().astype(float)
    if rows.n_unique() < COUNT:
        return Archetypes(np.empty((0, len(STYLE))), np.ones(len(STYLE)))
    scale = points.std(axis=0) + 1e-9
    with threadpool_limits(1):  # threads sum in a varying order, and editions must repeat to the byte
        centres = KMeans(COUNT, n_init=3, random_state=0).fit(points / scale).cluster_centers_ * scale
    return Archetypes(centres[np.argsort(-centres[:, 0])], scale)


def describe(archetypes: Archetypes, players: pl.DataFrame) -> pl.DataFrame:
    """Each archetype in words and numbers, with those of its current `players` who play most."""
    centres = pl.DataFrame(archetypes.centres, schema=STYLE, orient="row")
    per_minute = centres.select(c(HABITS) / c("style_minutes"))
    standing = per_minute.select((pl.all() - pl.all().mean()) / pl.all().std())

    def in_words(minutes: float, scores: dict[str, float]) -> str:
        role = next(name for least, name in ROLES if minutes >= least)
        habits = [HABITS[name] for name in sorted(scores, key=lambda name: -scores[name])[:3] if scores[name] > 0.5]
        listed = " and ".join(filter(None, [", ".join(habits[:-1]), *habits[-1:]]))
        return f"{role} who {listed}" if habits else f"{role} with a quiet box score"

    examples = (
        players.sort(c("recent_minutes") * c("chance_10"), "player_id", descending=[True, False])
        .group_by("archetype")
        .agg(players=pl.len(), examples=c("player").head(3).str.join(", "))
    )
    return (
        centres.select(
            pl.all().name.map(lambda name: name.removeprefix("style_")),
            archetype=pl.int_range(1, pl.len() + 1),
            description=pl.Series(
                map(in_words, centres["style_minutes"], standing.iter_rows(named=True)), dtype=pl.String
            ),
        )
        .join(examples, on="archetype", how="left", maintain_order="left")
        .with_columns(c("players").fill_null(0))
    )
