"""Who passed, ran and caught, from a play's words in each of the styles that the feeds have used."""

import polars as pl

c = pl.col
ROLES = ("passer", "rusher", "receiver")
_PREAMBLE = r"^(?:\(\d+:\d\d\)|\[\w+\]|\(?(?:No Huddle|Shotgun|Pistol|Under Center)\)?|[-, ])+"
_WORD = r"[\p{Lu}'][\p{L}.'\u2019-]*"
_NAME = rf"(?:#\d+ )?({_WORD}(?:(?: |, ?)(?:(?:de|van|von|la) )?{_WORD}){{0,3}})"
_NOBODY = r"(?i)^team\b|^n$|\bteam$"


def name_players(plays: pl.DataFrame) -> pl.DataFrame:
    """The file's own columns of names fill in where the words are in no known style."""
    passing, running = c("kind") == "pass", c("kind") == "rush"
    text, thrown = pl.when(passing | running).then("play_text"), pl.when(passing).then("play_text")
    # Scores are often written as a newspaper would: "A 10 Yd pass from B (C Kick)".
    thrown_by = (
        pl.when(thrown.str.contains(" Yd ", literal=True))
        .then(thrown)
        .str.extract(rf"^[^(]*\d Yd (?i:pass) (?i:from) {_NAME}")
    )
    first, target = c("first_named"), c("target")
    found = {
        "passer": pl.when(passing).then(pl.coalesce("thrown_by", first, "passer")),
        "rusher": pl.when(running).then(pl.coalesce(first, "rusher")),
        "receiver": pl.when(passing).then(
            pl.when(c("thrown_by").is_not_null()).then(first).otherwise(pl.coalesce(target, "receiver"))
        ),
    }
    # "A 30 Yd Interception Return" names no passer, and it is his worst play.
    intercepted = passing & c("label").str.contains("interception")
    last_passer = c("passer").forward_fill().over("game_id", "offense_id")
    acts = r" (?:run|rush|pass|sacked|scramble|kneel|takes|deep|sideline|screen|slant|\d+ Yd (?i:run|rush|pass))"
    return (
        plays.with_columns(
            thrown_by=thrown_by,
            first_named=text.str.replace(_PREAMBLE, "").str.extract(f"^{_NAME}{acts}"),
            target=thrown.str.replace(r",? (?:[\p{Lu}&.' ]+ )?(?i:penalty).*", "").str.extract(
                rf"pass\b[a-z ,]*?(?:\bto|intended for) {_NAME}"
            ),
        )
        .with_columns(**found)
        .pipe(_tidied)
        .with_columns(passer=pl.when(intercepted).then(last_passer).otherwise("passer"))
    )


def _tidied(plays: pl.DataFrame) -> pl.DataFrame:
    names = pl.concat(plays[role] for role in ROLES).unique().to_frame("name")
    return plays.with_columns(c(ROLES).replace_strict(names["name"], names.select(_tidy(c("name")))["name"]))


def _tidy(name: pl.Expr) -> pl.Expr:
    """ "SMITH, Joe" is Joe Smith, and "TEAM" is nobody."""
    turned = name.str.replace(r"^(.+?), ?([^,]+)$", "$2 $1").str.to_titlecase()
    surname_first = name.str.contains(",") & ~name.str.contains(r", ?(Jr|Sr|I+)\.?$")
    return pl.when(~name.str.contains(_NOBODY)).then(pl.when(surname_first).then(turned).otherwise(name)).name.keep()
