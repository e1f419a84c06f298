"""College football: expected points, win probability, rankings, forecasts and playoff odds."""

from shared.sport import Column, League, Sport

LEAGUE = "cfb"
SPORT = Sport(
    name="cfb",
    title="College football",
    package=__name__,
    leagues=(
        League(
            LEAGUE,
            "College football",
            season=("09-05", "12-01"),
            held_out_from=2014,
            caveat="These seasons bore on two choices: the terms for returning production (2014-2016), and how plays "
            "enter the ratings. Take the champion's gain over scores_only as an upper estimate.",
            rating_means="Points better than an average FBS team on neutral ground.",
            columns=(
                Column("record", "W-L"),
                Column("conference", "Conference"),
                Column("offense_epa", "Off. EPA", "+.2f"),
                Column("defense_epa", "Def. EPA", "+.2f"),
                Column("special_teams_epa", "ST EPA", "+.1f"),
                Column("schedule_strength", "SOS", "+.1f"),
            ),
            title_odds=(
                Column("conference", "Conference"),
                Column("record", "W-L"),
                Column("projected_wins", "Wins", ".1f"),
                Column("bowl_eligible", "Bowl", ".0%"),
                Column("conference_title", "Conf. title", ".0%"),
                Column("playoffs", "Playoff", ".0%"),
                Column("bye", "Bye", ".0%"),
                Column("semi_finals", "Semi-finals", ".0%"),
                Column("final", "Final", ".0%"),
                Column("title", "Title", ".1%"),
            ),
        ),
    ),
    credit="Plays, schedules and spreads come from ESPN and CollegeFootballData.com, through sportsdataverse.",
)
