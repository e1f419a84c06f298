from shared.sport import League, Sport

LEAGUE = League("handball", "Handball", rating_means="Goals better than an average team on neutral ground.")
SPORT = Sport("handball", "Handball", "handball_assets", (LEAGUE,))
