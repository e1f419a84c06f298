"""Scoring forecasts, and tracking the fits behind them."""
