"""The hidden Markov model of Sherman and Liu (2008)."""
