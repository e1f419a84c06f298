import polars as pl

from shared.home import Home
from shared.sport import Sport


def write_site(home: Home, sport: Sport) -> pl.DataFrame:
    return pl.DataFrame(schema={"league": pl.String, "page": pl.String})
