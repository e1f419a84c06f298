"""The Dagster wiring that every sport runs on."""
