from cfb_assets import SPORT
from cfb_assets.sources import FEEDS, LAYOUTS
from shared.orchestration.graph import Graph

graph = Graph(SPORT, LAYOUTS, FEEDS, state=["team_ratings", "play_parameters"])
