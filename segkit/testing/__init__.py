"""Tools for testing components: the conformance kit, synthetic meetings and enumeration."""

from segkit.testing.conformance import Verdict, check, verdicts
from segkit.testing.enumeration import all_segmentations, log_prior
from segkit.testing.synthetic import synthetic_meeting

__all__ = ["Verdict", "all_segmentations", "check", "log_prior", "synthetic_meeting", "verdicts"]
