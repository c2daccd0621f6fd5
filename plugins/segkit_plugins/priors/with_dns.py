"""Two priors that combine a length prior with `dns` (Dowman et al. 2008, section VI E)."""

import attrs

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.dns import UNIFORM_HELP, Dns
from segkit_plugins.priors.newpi import NewPi
from segkit_plugins.priors.poisson import Poisson


@attrs.frozen(slots=False)
class PoissonDns(Poisson, Dns):
    """Topic lengths follow `poisson`, and `dns` holds the number of topics near `omega`."""

    uniform: bool = segkit.parameter(False, UNIFORM_HELP)

    def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
        return Poisson.log_count(self, counts, size) + Dns.log_count(self, counts, size)


@attrs.frozen(slots=False)
class NewPiDns(NewPi, Dns):
    """Topic lengths follow `newpi`, and `dns` holds the number of topics near `omega`."""

    uniform: bool = segkit.parameter(False, UNIFORM_HELP)
