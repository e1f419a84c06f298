"""What a row's type and text say happened. Neither is reliable alone: many touchdowns are typed `Punt` or `Sack`."""

import polars as pl

c = pl.col
EVENTS = "fumble|penalty|intercept|return|lateral|safety"
_TRY = r"\([^)]*(kick|pat |missed|blocked|failed|intercepted|conversion|two.p)[^)]*\)"


def interpret(rows: pl.DataFrame) -> pl.DataFrame:
    """Add each row's `kind`, and the score it claims: `claim`, `claim_points`, `claim_by_offense` and `try_kind`.

    `label` and `text` are its type and words in lower case. A `plain` row is a rush or pass and nothing more.
    """
    label, text = c("label"), c("text")
    void = text.str.contains("no play|nullified")
    touchdown = label.str.contains("touchdown") | (text.str.contains(rf"touchdown|\btd\b|{_TRY}") & ~void)
    lost_ball = label.str.contains("opponent|interception|return|block|sack") | c("kind").is_in(["punt", "kickoff"])
    attempt = c("attempt")
    two_point = attempt.str.contains("two.p|conversion|intercepted") | (
        attempt.str.contains("failed") & ~attempt.str.contains("pat |kick")
    )
    failed = attempt.str.contains("missed|blocked|failed|intercepted")
    claim = (
        pl.when(label.str.contains("defensive 2pt"))
        .then(pl.lit("returned_try"))
        .when(c("kind").is_in(["stoppage", "try", "other"]))
        .then(None)
        .when(label == "field goal good")
        .then(pl.lit("field_goal"))
        .when(touchdown)
        .then(pl.lit("touchdown"))
        .when(label.str.contains("safety") | text.str.contains("for a safety|team safety"))
        .then(pl.lit("safety"))
    )
    eventful = text.str.contains(EVENTS) | label.str.contains(EVENTS)
    scored_touchdown = c("claim") == "touchdown"
    return (
        rows.lazy()
        .with_columns(
            label=c("play_type").fill_null("").str.to_lowercase(), text=c("play_text").fill_null("").str.to_lowercase()
        )
        .with_columns(kind=_kind(label, text), attempt=text.str.extract(_TRY, 0).fill_null(""))
        .with_columns(claim=claim, plain=c("kind").is_in(["rush", "pass"]) & ~eventful)
        .with_columns(
            claim_points=pl.when(scored_touchdown)
            .then(6 + (1 + two_point.cast(pl.Int64)) * ~failed)
            .otherwise(2 + (c("claim") == "field_goal").cast(pl.Int64)),
            claim_by_offense=(c("claim") == "field_goal") | (scored_touchdown & ~lost_ball),
            try_kind=pl.when(scored_touchdown & (attempt != "")).then(
                pl.when(two_point).then(pl.lit("two_point")).otherwise(pl.lit("kick"))
            ),
        )
        .drop("attempt", "play_type", "offense", "offense_score", "defense_score")
        .collect()
    )


def _kind(label: pl.Expr, text: pl.Expr) -> pl.Expr:
    """Down cannot tell a snap from the rest: kickoffs and timeouts carry one too. The first rule that fits wins."""
    vague = ~label.str.contains("rush|pass|sack|interception|punt|field goal")
    rules = [
        ("stoppage", label.str.contains("timeout|^end |^start |coin toss")),
        ("try", label.str.contains("2pt|two point|extra point|1pt|blocked pat")),
        ("penalty", label == "penalty"),
        ("kickoff", label.str.contains("kickoff") | (vague & text.str.contains("kickoff|on-?side kick"))),
        ("punt", label.str.contains("punt") | (vague & text.str.contains(r"\bpunt\b"))),
        ("field_goal", label.str.contains("field goal") | (vague & text.str.contains(r"\bfg\b|field goal"))),
        ("try", vague & text.str.contains(r"^[^(]*(extra point|kick attempt|two.point|conversion)")),
        ("pass", label.str.contains("pass|sack|interception") | (vague & text.str.contains(r"\bpass\b|sacked"))),
        ("rush", label.str.contains("rush|fumble|safety") | text.str.contains(r"\b(run|rush|td|kneels?)\b")),
    ]
    return pl.coalesce(*(pl.when(fits).then(pl.lit(kind)) for kind, fits in rules), pl.lit("other"))
