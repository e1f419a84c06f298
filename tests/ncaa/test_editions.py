from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from ncaa_assets import checks, demo, tables
from ncaa_assets.brackets.crowd import modelled_rates
from ncaa_assets.brackets.picks import line_table
from ncaa_assets.brackets.tournament import Tournament
from ncaa_assets.champion import fit_champion
from ncaa_assets.pricing import Curve, Pricer
from ncaa_assets.records import season_records
from ncaa_assets.settings import ChampionSettings, CrowdSettings
from ncaa_assets.sources.brackets import PICK_RATES, ROUND_COLUMNS
from ncaa_assets.tuning import STUDIES
from shared.evaluation.metrics import log_loss
from shared.ratings.margin_model import outcomes
from shared.ratings.tuning import refit, tunable
from shared.settings import changed
from tests.ncaa.support import SETTINGS, build, write_espn, write_kaggle
from tests.support.commands import source_files

c = pl.col
SUNDAY_2025 = date(2025, 3, 16)


def test_ratings_recover_the_simulators_strengths(built, men, women):
    for league in (men, women):
        table = built.rankings.filter(league=league.name).sort(c("id").cast(int))
        assert np.corrcoef(table["rating"], league.strength)[0, 1] > 0.95
        assert np.corrcoef(table["offence"] - table["defence"], league.strength)[0, 1] > 0.93
        assert table["tempo"].mean() == pytest.approx(68, abs=1)
    assert built.strengths["as_host"].mean() == pytest.approx(demo.HOME_COURT, abs=0.8)


def test_the_champion_beats_elo(built):
    games = outcomes(built.features).filter(league="ncaam")
    model = fit_champion(games.filter(c("season") < 2025), ChampionSettings())
    later, elo = games.filter(c("season") >= 2025), outcomes(built.elo).filter(c("season") >= 2025, league="ncaam")
    assert log_loss(model.predict(later), later["a_won"]) < log_loss(elo["p_home"], elo["a_won"]) - 0.005


def test_with_no_history_the_champion_is_the_plain_filter(built):
    model = fit_champion(outcomes(built.features).clear(), ChampionSettings())
    assert model.curve == Curve(1.55, 0.15)
    assert {name: weight for name, weight in model.weights.items() if weight} == {"expected": 1}


@pytest.mark.parametrize("run", ["february", "built"])
def test_published_forecasts_are_the_back_tested_models(request, run):
    built = request.getfixturevalue(run)
    as_of = built.edition_dates["as_of"][0]
    ahead = built.features.filter(c("date").is_between(as_of, as_of + timedelta(days=4)), league="ncaaw")
    ahead = ahead.with_columns(p=built.champion["ncaaw"].model.predict(ahead))
    both = ahead.join(built.predictions, on=["league", "date", "home_id", "away_id"])
    assert both.height == ahead.height > 20
    assert (both["p"] - both["home_team_prob_win"]).abs().max() < 0.003


def test_previous_rank_is_last_weeks_rank(simulated, built):
    before = build(simulated / "ncaa", demo.TODAY - timedelta(days=7)).rankings
    both = built.rankings.join(before, on=["league", "id"], suffix="_then")
    assert both.height == 192 and (both["previous_rank"] == both["rank_then"]).all()


def test_seeds_and_pairings_wait_for_selection_sunday(tmp_path, men):
    write_kaggle(tmp_path, men)
    for as_of in (SUNDAY_2025 - timedelta(days=1), SUNDAY_2025):
        early = build(tmp_path, as_of)
        assert early.field_slots.is_empty() and early.known_teams["season"].max() == 2025
        assert early.field.is_empty() and early.title_odds["projected"].all() and not early.title_odds["seed"].count()
        assert early.predictions["date"].max() <= SUNDAY_2025 if early.predictions.height else as_of == SUNDAY_2025
        assert early.features.filter(season=2025)["home_seed"].count() == early.strengths["seed"].count() == 0
    monday = build(tmp_path, SUNDAY_2025 + timedelta(days=1))
    assert monday.title_odds.height == 76
    assert monday.predictions["date_is_estimate"].to_list() == [False] * (12 + 20)
    assert build(tmp_path).predictions["date_is_estimate"].to_list() == [True] * (12 + 20)


def test_a_typed_field_counts_from_the_sunday_itself(simulated):
    assert build(simulated / "ncaa", SUNDAY_2025 - timedelta(days=1), "field").field.is_empty()
    assert build(simulated / "ncaa", SUNDAY_2025, "field").field.height == 76 + 68


def test_the_feeds_pairing_is_learned_only_from_the_final_four(tmp_path, men):
    write_espn(tmp_path, men)
    before, after = (build(tmp_path, SUNDAY_2025 + timedelta(days=days)) for days in (13, 14))
    assert before.title_odds["title"].count() == 0 and "Final Four pairing" in before.findings["check"]
    assert (after.title_odds["title"] > 0).sum() == 4
    assert after.field.filter(region="East")["meets"].unique().to_list() == ["West"]


def test_conference_tournament_games_are_known_a_round_at_a_time(tmp_path, men):
    last_week = c("date").is_between(pl.lit("2025-03-09"), pl.lit("2025-03-17"))
    marked = pl.when(last_week).then(5).otherwise("tournament_id").alias("tournament_id")
    write_espn(tmp_path, men, edit=lambda rows: rows.with_columns(marked))
    assert build(tmp_path, date(2025, 2, 24)).predictions["date"].max() == date(2025, 3, 8)
    assert date(2025, 3, 9) in build(tmp_path, date(2025, 3, 9)).predictions["date"]


@pytest.mark.parametrize("as_of", [date(2022, 11, 30), date(2024, 5, 1), date(2024, 9, 1), date(2031, 1, 1)])
def test_thin_data_and_off_seasons_still_rank_everyone(simulated, as_of):
    built = build(simulated / "ncaa", as_of)
    assert built.rankings.height == 2 * len(demo.COLLEGES)
    assert built.title_odds["projected"].any() == (as_of.month in (11, 9))
    assert built.predictions.is_empty() == (as_of.month in (5, 1))


def test_a_plain_results_file_is_enough(tmp_path):
    rows = "2026-01-05,=Owls,Hares,80,50\n2026-01-06,Hares,Moles,70,60\n2026-01-09,Moles,=Owls,,\n"
    (tmp_path / "women.csv").write_text("date,home,away,home_score,away_score\n" + rows)
    built = build(tmp_path)
    assert built.rankings.select("league", "name", "wins", "offence").row(0) == ("ncaaw", "=Owls", 1, None)
    assert built.predictions["home_team_prob_win"].item() < 0.5


def test_rpi_and_the_write_ups_statistics_match_a_worked_example():
    results = pl.DataFrame(
        {
            "home_id": list("AABC"),
            "away_id": list("BCCA"),
            "home_score": [70, 80, 60, 66],
            "away_score": [60, 50, 50, 60],
        }
    ).with_columns(league=pl.lit("ncaam"), season=2026, neutral=False)
    box = {"fgm": 25, "fga": 60, "fg3m": 10, "fta": 20, "orb": 10, "drb": 30, "tov": 11}
    results = results.with_columns(
        pl.lit(n).alias(f"{side}_{stat}") for side in ("home", "away") for stat, n in box.items()
    )
    a = season_records(results).row(0, named=True)
    # Without their games against A, B is 1-0 and C is 0-1. B's opponents stand at 1/2 and C's at 2/3.
    assert a["rpi"] == pytest.approx(0.25 * 2 / 3 + 0.5 * 1 / 3 + 0.25 * (1 / 2 + 2 * 2 / 3) / 3, abs=1e-6)
    expected = {"ppg": 70, "oe": 1, "de": 176 / 210, "fge": 0.5, "orb_rate": 0.25, "epr": 69 / 70}
    assert {name: a[name] for name in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("gap", "found"),
    [
        ((date(2025, 12, 22), date(2025, 12, 28)), []),
        ((date(2026, 1, 10), date(2026, 1, 13)), [False]),
        ((date(2026, 1, 10), date(2026, 1, 30)), [True]),
    ],
)
def test_missing_days_are_reported_and_weeks_of_them_block(gap, found):
    days = pl.date_range(date(2025, 11, 3), date(2026, 2, 20), eager=True).alias("date").to_frame()
    games = days.filter(~c("date").is_between(*gap)).join(pl.DataFrame({"n": [0, 1, 2]}), how="cross").sort("date")
    games = games.with_columns(
        season=2026,
        home_id=pl.int_range(pl.len()),
        away_id=-pl.int_range(pl.len()) - 1,
        file=pl.lit("games.csv"),
        home_score=70,
        home_fga=60,
        source=pl.lit("espn"),
    )
    findings = list(checks.examine(games, tables.Field.create_empty(), date(2026, 2, 21)))
    assert [blocks for _, blocks, _ in findings] == found
    assert all(f"from {gap[0]} to {gap[1]}" in detail for *_, detail in findings)


@pytest.mark.parametrize("study", [one for one in STUDIES if one.name != "crowd"], ids=lambda study: study.name)
def test_each_tuning_study_feels_its_settings_and_sees_no_other_league_or_later_season(built, study):
    given = [getattr(built, name) for name in study.tables]
    own = [table.filter(c("season") <= 2024, league=study.league) for table in given]
    losses = study.prepare(*given, 2024)
    halved = changed(SETTINGS, {one.name: one.value / 2 for one in tunable(SETTINGS, study.settings)})
    assert len(before := losses(SETTINGS)) > 60 and before.mean() != losses(halved).mean()
    assert before == pytest.approx(study.prepare(*own, 2024)(SETTINGS))


def test_tuning_recovers_the_crowd_that_made_the_pick_rates(built, tmp_path):
    field, strengths, curve = (
        table.filter(league="ncaaw") for table in (built.field, built.strengths, built.win_curve)
    )
    drawn = Tournament.build("ncaaw", field, built.field_slots, built.postseason)
    rates = modelled_rates(drawn, Pricer.from_tables(strengths, curve), CrowdSettings(0.8, 0.3))
    teams = line_table(drawn).select(team=c("name").str.split(" / ").list.first())
    teams.hstack(pl.DataFrame(rates.T, ROUND_COLUMNS)).write_csv(tmp_path / "women_2026.csv")
    (study,) = (one for one in STUDIES if one.name == "crowd")
    files = source_files(tmp_path, [PICK_RATES])
    losses = study.prepare(files, *(getattr(built, name) for name in study.tables[1:]), 2026)
    assert list(refit(SETTINGS, study.settings, losses).refitted.values()) == pytest.approx([0.8, 0.3], abs=0.05)
