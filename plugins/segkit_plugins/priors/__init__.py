"""The built-in priors, as name: ("module:Class", summary)."""

COMPONENTS = {
    "dns": ("dns:Dns", "A sharp peak at a number of segments."),
    "fixedpi": ("fixedpi:FixedPi", "The same known chance of a boundary at every utterance."),
    "gamma": ("gamma:Gamma", "Gamma-distributed lengths in words."),
    "newpi": ("newpi:NewPi", "A new unknown chance of a boundary in each segment."),
    "newpi-dns": ("with_dns:NewPiDns", "The sum of newpi and dns."),
    "poisson": ("poisson:Poisson", "Poisson segment lengths with one unknown mean."),
    "poisson-dns": ("with_dns:PoissonDns", "The sum of poisson and dns."),
    "varipi": ("varipi:VariPi", "The same unknown chance of a boundary at every utterance."),
}
