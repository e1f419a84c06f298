"""Pressbox's inner loops beside its peers', on the same work."""

from pathlib import Path

from benchmarks.measure import header, pressbox, python, row

BEFORE_OPENING_NIGHT = "2024-10-21"
RACES = {
    ("Elo, 200,000 matches", "spread of ratings"): ("elo", ["riix", "elote"]),
    ("5,000 brackets of 64", "champion's mean rating"): ("brackets", ["bigdance"]),
    ("96 coefficients, 310,000 plays", "log loss"): ("fit", ["newton_cholesky", "lbfgs", "statsmodels"]),
    ("Next score for a season of plays", "log loss"): ("scoring", ["sportsdataverse"]),
    ("100,000 NBA seasons with playoffs", "favourite's title odds"): ("seasons", []),
}


def run(data: Path, home: Path) -> None:
    pressbox("run", "nba", "cfb", "--as-of", BEFORE_OPENING_NIGHT, "--data", data, "--home", home)
    header("Work", "By", "Seconds", "Times ours", "Peak GB", "Answer")
    for (work, answer), (race, peers) in RACES.items():
        times = []
        for name in ("pressbox", *peers):
            measure = python("-m", "benchmarks.contenders", f"{race}_{name}", home / "warehouse.duckdb")
            seconds, figure = map(float, measure.output.splitlines()[-1].split())
            times.append(seconds)
            cells = f"{seconds:.3g}", f"{seconds / times[0]:.1f}", f"{measure.gigabytes:.2f}", f"{answer} {figure:.7g}"
            row(work if name == "pressbox" else "", name, *cells)
