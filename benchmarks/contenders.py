"""Each contender prepares its input, and returns the work to time and a figure that shows its answer.

`python -m benchmarks.contenders NAME WAREHOUSE` runs one in a process of its own, so that peak memory is its own too.
"""

import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

Contender = tuple[Callable[[], Any], Callable[[Any], float]]
MATCHES, PLAYERS, BRACKETS, FITTED_PLAYS, SEASONS = 200_000, 2000, 5000, 310_000, 100_000


def table(name: str) -> pl.DataFrame:
    import duckdb

    with duckdb.connect(sys.argv[2], read_only=True) as db:
        return db.sql(f"from {name}").pl()


def matches() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    skill, a = rng.normal(size=PLAYERS), rng.integers(PLAYERS, size=MATCHES)
    b = (a + rng.integers(1, PLAYERS, MATCHES)) % PLAYERS
    return a, b, (rng.logistic(size=MATCHES) < skill[a] - skill[b]).astype(float)


def elo_pressbox() -> Contender:
    from shared.ratings.elo import elo

    a, b, won = matches()
    return lambda: elo(a, b, won, k=32).final, np.std


def elo_riix() -> Contender:
    from riix.models.elo import Elo
    from riix.utils.data_utils import MatchupDataset

    a, b, won = matches()
    players = list(range(PLAYERS))
    data = MatchupDataset.init_from_arrays(np.arange(MATCHES) // 1000, np.column_stack([a, b]), won, players)

    def work() -> np.ndarray:
        model = Elo(players, k=32)
        model.fit_dataset(data)
        return model.ratings

    return work, np.std


def elo_elote() -> Contender:
    from elote import EloCompetitor

    results = [(a, b) if won else (b, a) for a, b, won in zip(*(side.tolist() for side in matches()), strict=True)]

    def work() -> list[float]:
        players = [EloCompetitor(1500, k_factor=32) for _ in range(PLAYERS)]
        for winner, loser in results:
            players[winner].beat(players[loser])
        return [player.rating for player in players]

    return work, np.std


RATINGS = 2000 - 30.0 * np.tile([1, 16, 8, 9, 5, 12, 4, 13, 6, 11, 3, 14, 7, 10, 2, 15], 4)


def brackets_pressbox() -> Contender:
    from shared.simulation.bracket import Bracket

    bracket = Bracket.from_draw([str(line) for line in range(64)])
    chances = 1 / (1 + 10 ** ((RATINGS - RATINGS[:, None]) / 400))
    return lambda: bracket.sample(chances, BRACKETS, np.random.default_rng(0))[-1], lambda won: RATINGS[won].mean()


def brackets_bigdance() -> Contender:
    from bigdance import Bracket, Team

    seeds = ((2000 - RATINGS) / 30).astype(int).tolist()
    bracket = Bracket([Team(str(line), seeds[line], "WXYZ"[line // 16], RATINGS[line], "-") for line in range(64)])
    return lambda: [bracket.simulate_tournament()["Champion"].rating for _ in range(BRACKETS)], np.mean


def snaps() -> pl.DataFrame:
    from cfb_assets.plays.models.state import snaps_of
    from cfb_assets.plays.training import plays_of

    return snaps_of(plays_of(table("cfb.valued_games").filter("between_fbs"), table("cfb.plays")))


def design() -> tuple[np.ndarray, np.ndarray, Callable[[np.ndarray], float]]:
    """Unweighted, since statsmodels takes no weights."""
    from cfb_assets.plays.models.multinomial import terms
    from cfb_assets.plays.models.state import States, outcome_index

    plays = snaps().head(FITTED_PLAYS)
    labels = outcome_index(plays["next_score"].to_numpy())
    return terms(States.of(plays)), labels, lambda p: -np.log(p[np.arange(len(p)), labels]).mean()


def fit_pressbox() -> Contender:
    from shared.ratings.logistic import fit_logit

    x, y, loss = design()
    return lambda: fit_logit(x, y, classes=7), lambda model: loss(model.probabilities(x))


def fit_statsmodels() -> Contender:
    from statsmodels.discrete.discrete_model import MNLogit

    x, y, loss = design()
    return lambda: MNLogit(y, x).fit(disp=False), lambda model: loss(model.predict(x))


def fit_scikit_learn(solver: str) -> Contender:
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import scale

    x, y, loss = design()
    x = scale(x[:, 1:])
    model = LogisticRegression(C=1e4, solver=solver, max_iter=1000)
    return lambda: model.fit(x, y), lambda model: loss(model.predict_proba(x))


def fit_newton_cholesky() -> Contender:
    return fit_scikit_learn("newton-cholesky")


def fit_lbfgs() -> Contender:
    return fit_scikit_learn("lbfgs")


def last_season_loss(plays: pl.DataFrame, order: list[int]) -> Callable[[np.ndarray], float]:
    return lambda p: -np.log(p[plays["next_score"].to_numpy()[:, None] == np.array(order)]).mean()


def scoring_pressbox() -> Contender:
    from cfb_assets.plays.models.next_score import NextScore
    from cfb_assets.plays.models.state import NEXT_SCORES
    from cfb_assets.plays.settings import InGameSettings

    plays, last = snaps(), pl.col("season") == pl.col("season").max()
    model, test = NextScore.fit(plays.filter(~last), InGameSettings()), plays.filter(last)
    return lambda: model.predict(test), last_season_loss(test, list(NEXT_SCORES))


def scoring_sportsdataverse() -> Contender:
    import xgboost

    package = Path(find_spec("sportsdataverse").origin).parent
    model = xgboost.Booster(model_file=package / "cfb" / "models" / "ep_model.ubj")
    test = snaps().filter(pl.col("season") == pl.col("season").max())
    downs = ((pl.col("down") == down).alias(str(down)) for down in range(1, 5))
    x = test.select("seconds", "yards_to_goal", "distance", *downs, "lead").cast(pl.Float32).to_numpy()
    return lambda: model.inplace_predict(x), last_season_loss(test, [7, -7, 3, -3, 2, -2, 0])


def seasons_pressbox() -> Contender:
    from nba_assets.season.table import season_odds
    from nba_assets.settings import SimulationSettings

    teams, games = table("nba.team_ratings"), table("nba.season_games")
    playoffs, settings = table("nba.playoff_ratings"), SimulationSettings(SEASONS)
    return lambda: season_odds(teams, games, playoffs, settings), lambda odds: odds["title_odds"]["title"].max()


if __name__ == "__main__":
    work, answer = globals()[sys.argv[1]]()
    times: list[float] = []
    while len(times) < 5 and sum(times) < 10:
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    print(min(times), answer(result))
