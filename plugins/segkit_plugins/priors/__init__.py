"""The built-in priors, as name: ("module:Class", summary)."""

COMPONENTS = {
    "dns": ("dns:Dns", "Strongly favours a given number of topics."),
    "fixedpi": (
        "fixedpi:FixedPi",
        "Gives every utterance the same known probability of starting a topic.",
    ),
    "gamma": ("gamma:Gamma", "Gives topic lengths, in words, a Gamma distribution."),
    "near": ("near:Near", "Favours boundaries near given times, such as those of slide changes."),
    "newpi": ("newpi:NewPi", "Gives each topic its own unknown probability of ending."),
    "newpi-dns": ("with_dns:NewPiDns", "Combines the priors newpi and dns."),
    "poisson": (
        "poisson:Poisson",
        "Gives topic lengths a Poisson distribution with an unknown mean.",
    ),
    "poisson-dns": ("with_dns:PoissonDns", "Combines the priors poisson and dns."),
    "varipi": (
        "varipi:VariPi",
        "Gives every utterance the same unknown probability of starting a topic.",
    ),
}
