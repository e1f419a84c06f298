"""Chronological ratings. Each gives, for every match, what was known of both players before it."""
