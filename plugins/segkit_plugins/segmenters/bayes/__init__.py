"""The Bayesian model of words and discourse features (Dowman et al. 2008)."""
