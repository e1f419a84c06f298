"""The play-level sections of `cfb_assets.settings.Settings`."""

from dataclasses import dataclass

from shared.settings import setting


@dataclass(frozen=True)
class ClockSettings:
    running: float = setting(30, "Seconds from a tackle to the next snap, for running on a stale clock.", 6, 46)


@dataclass(frozen=True)
class EfficiencySettings:
    prior_plays: float = setting(100, "Average plays added to each offence and defence.", 0.001, 10_000)
    prior_games: float = setting(8, "Average games added to each team's special teams.", 0.001, 1000)
    epa_cap: float = setting(3, "The most EPA that one play adds to a game's edge.", 0.1, 14)


@dataclass(frozen=True)
class FormSettings:
    """How far a team has outplayed the other so far in a game."""

    usual_success: float = setting(0.42, "The success rate that counts for nothing.", 0, 1)
    usual_yards: float = setting(5, "The gain that counts for nothing.", 0, 20)
    yards_a_success: float = setting(7, "The yards that count as much as one success.", 1, 100)


@dataclass(frozen=True)
class InputSettings:
    """The scales on which the champions see a state."""

    late: float = setting(400, "Seconds over which the size of a lead comes to decide the calls.", 30, 1800)
    closing: float = setting(150, "Seconds over which the clock and the timeouts come to matter.", 30, 1800)
    game_spread: float = setting(8, "The lead that is worth one in log odds with a whole game left.", 1, 50)


@dataclass(frozen=True)
class PriorSettings:
    """What is assumed of kicks and the clock. It steadies a handful of games, and vanishes in a season."""

    cases: float = setting(10, "The imagined kicks behind each of the next four, and behind each spot's punt.", 1, 1000)
    onside: float = setting(0.15, "The chance of recovering an expected onside kick.", 0, 1)
    extra_point: float = setting(0.97, "The chance of an extra point.", 0, 1)
    two_point: float = setting(0.42, "The chance of a two-point try.", 0, 1)
    two_point_share: float = setting(0.05, "The share of tries that go for two.", 0, 1)
    field_goal_smoothing: float = setting(100, "The penalty on the curvature of a kick's log odds.", 0.001, 1e6)
    punt_smoothing: float = setting(3, "The yards over which punts from neighbouring spots are pooled.", 0.1, 50)
    run_off: tuple[float, ...] = setting(
        (5.0, 6.0, 5.0, 4.0, 7.0, 9.0, 3.0, 1.0),
        "Imagined tackles after which a hurrying team lost 0 to 3 plays' time: short of a first down, then past it.",
        0.01,
        1000,
    )


@dataclass(frozen=True)
class NetworkSettings:
    hidden: tuple[int, int] = setting((40, 24), "The units in each hidden layer.", 1, 512)
    passes: int = setting(16, "Passes over the training snaps.", 1, 500)
    steps: tuple[int, int] = setting(
        (600, 10_000), "The steps of training besides those passes, and the most in all.", 1, 1_000_000
    )
    rate: float = setting(0.015, "Adam's highest learning rate.", 0.0001, 0.1)
    shrinkage: float = setting(70, "The precision of a normal prior on the weights.", 0, 10_000)
    ordering: float = setting(5, "The penalty for valuing the worse of two states more.", 0, 100)


@dataclass(frozen=True)
class EndgameSettings:
    takeover: tuple[float, float] = setting(
        (120, 210),
        "Seconds left in a half under which the rules alone decide, and over which they have no say.",
        1,
        360,
    )
    last_seconds: float = setting(18, "Seconds left in a half under which the rules cap expected points.", 1, 120)
    fluke: float = setting(0.001, "The chance of what the rules leave out, such as a fumbled kneel-down.", 1e-6, 0.1)
    edge: float = setting(0.019, "Log odds that a point of pre-game margin is worth at the end and in overtime.", 0, 1)
    stall: float = setting(
        0.113, "The share of gains lost to flags, errors and predictability, which the rules lack.", 0, 0.9
    )


@dataclass(frozen=True)
class InGameSettings:
    next_score: NetworkSettings = NetworkSettings()
    wins: NetworkSettings = NetworkSettings(hidden=(32, 16), passes=4, steps=(300, 2000), shrinkage=3, ordering=3)
    least_gains: tuple[float, float, float] = setting(
        (0.03, 0.1, 0.008), "The least that two yards, a down and a yard less to go add to expected points.", 0, 1
    )
    refits: int = setting(4, "The times that the logistic model is refitted on its own later forecasts.", 0, 20)
    hindsight: float = setting(
        0.93, "The share of a snap's target that is the next snap's target, not its forecast.", 0, 0.999
    )
    inputs: InputSettings = InputSettings()
    priors: PriorSettings = PriorSettings()
    endgame: EndgameSettings = EndgameSettings()


@dataclass(frozen=True)
class GamSettings:
    basis: int = setting(10, "The cubic splines in each smooth.", 5, 30)
    smoothing: float = setting(0.03, "The penalty on a smooth's curvature.", 1e-9, 1e6)
    snaps: int = setting(30_000, "The most snaps to fit on, evenly spaced. Neighbours tell much the same.", 1000, 10**7)


@dataclass(frozen=True)
class PlaySettings:
    clock: ClockSettings = ClockSettings()
    efficiency: EfficiencySettings = EfficiencySettings()
    form: FormSettings = FormSettings()
    in_game: InGameSettings = InGameSettings()
    gam: GamSettings = GamSettings()
