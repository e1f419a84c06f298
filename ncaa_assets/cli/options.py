"""The options that the commands share."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from ncaa_assets import MEN, WOMEN
from shared.cli.options import EditionOption, Format, FormatOption, HomeOption


class Who(StrEnum):
    men = "men"
    women = "women"
    ncaam = MEN
    ncaaw = WOMEN


LeagueOption = Annotated[
    Who | None,
    typer.Option("--league", case_sensitive=False, help="Default: the men's, unless the home has only the women's."),
]
SHARED = (
    ("league", LeagueOption, None),
    ("as_of", EditionOption, None),
    ("format", FormatOption, Format.table),
    ("home", HomeOption, None),
)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that ends `format, **where`, where `where` is the API's `league`, `as_of` and `home`."""

    @wraps(command)
    def run(**options: Any) -> None:
        command(**options)

    own = list(signature(command).parameters.values())[:-2]
    own += [Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=usual) for name, kind, usual in SHARED]
    run.__dict__["__signature__"] = signature(command).replace(parameters=own)
    run.__annotations__ = {one.name: one.annotation for one in own}
    return run
