"""Ordered games in, pre-game ratings out."""
