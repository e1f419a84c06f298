"""The rest of a season: standings, tiebreakers, the play-in and the playoffs."""
