"""The Elastic rankings: player archetypes, recent results and circumstances in a penalised logistic model."""
