"""Registers a prior and a likelihood, which load when chosen."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    register(
        "prior",
        "lognormal",
        f"{__name__}.lognormal:LogNormal",
        "Gives topic durations a log-normal distribution.",
    )
    register(
        "likelihood",
        "beta",
        f"{__name__}.beta:Beta",
        "Models fractions from 0 to 1 with a Beta distribution.",
    )
