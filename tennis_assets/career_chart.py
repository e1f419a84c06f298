"""A player's rating over a career. Pillow draws it, as importing matplotlib takes longer than a look-up may."""

from datetime import date, timedelta
from io import BytesIO

import polars as pl
from PIL import Image, ImageDraw

from shared.evaluation.quick_plots import COLOURS, FAINT, INK, MUTED, font

c = pl.col

GAP_DAYS = 270  # a longer absence breaks the line
WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 1600, 840, 120, 150, 1560, 770  # pixels, before it is halved to smooth it


def career_chart(months: pl.DataFrame, name: str, source: str) -> bytes:
    """`months` has a `rating` for each `date`, in order."""
    days, ratings = months["date"].to_list(), months["rating"].to_list()
    margin = (days[-1] - days[0]) / 10 + timedelta(days=200)
    first, last, step = days[0] - margin, days[-1] + margin, 100 if max(ratings) - min(ratings) > 250 else 25
    low, high = (min(ratings) - 1) // step * step, (max(ratings) // step + 2) * step

    def spot(day: date, rating: float) -> tuple[float, float]:
        across, up = (day - first) / (last - first), (rating - low) / (high - low)
        return LEFT + across * (RIGHT - LEFT), BOTTOM + up * (TOP - BOTTOM)

    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    draw, small = ImageDraw.Draw(image), font(26)
    draw.text((20, 44), name, INK, font(40, "DejaVuSans-Bold"), "lm")
    draw.text((20, 100), f"Rating at each month's end; {source}", MUTED, small, "lm")
    for rating in range(low, high + 1, step):
        draw.line([spot(first, rating), spot(last, rating)], FAINT, 2)
        draw.text((LEFT - 16, spot(first, rating)[1]), str(rating), MUTED, small, "rm")
    for year in range(first.year + 1, last.year + 1, (last.year - first.year) // 12 + 1):
        draw.line([spot(date(year, 1, 1), low), spot(date(year, 1, 1), high)], FAINT, 2)
        draw.text((spot(date(year, 1, 1), low)[0], BOTTOM + 30), str(year), MUTED, small, "mm")
    spell = (c("date").diff().dt.total_days() > GAP_DAYS).fill_null(False).cum_sum()
    for _, own in months.select("date", "rating").group_by(spell.alias("spell")):
        draw.line(points := [spot(*month) for month in own.rows()], COLOURS[0], 4, "curve")
        for point in points:
            draw.circle(point, 4, COLOURS[0])
    peak, day = max(zip(ratings, days, strict=True))
    x, y = spot(day, peak)
    draw.circle((x, y), 9, COLOURS[1])
    draw.text((x, y - 32), f"Peak: {peak}, {day:%b %Y}", COLOURS[1], small, "mm")
    image.reduce(2).save(out := BytesIO(), "png", compress_level=3)
    return out.getvalue()
