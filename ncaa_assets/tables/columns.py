"""Short ways to declare columns."""

import dataframely as dy


def count(description: str) -> dy.Column:
    return dy.Int16(nullable=True, description=description)


def number(description: str, nullable: bool = False) -> dy.Column:
    return dy.Float64(nullable=nullable, description=description)
