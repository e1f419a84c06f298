"""Editions, their graded record, and the site."""
