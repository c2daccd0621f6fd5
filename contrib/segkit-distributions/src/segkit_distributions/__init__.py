"""Registers a prior and a likelihood, which load when chosen."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    register("prior", "lognormal", f"{__name__}.lognormal:LogNormal", "Log-normal durations.")
    register("likelihood", "beta", f"{__name__}.beta:Beta", "Beta-distributed shares, from 0 to 1.")
