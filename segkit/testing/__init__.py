"""Tools for testing components: synthetic meetings, and enumeration of segmentations."""

from segkit.testing.enumeration import all_segmentations, log_prior
from segkit.testing.synthetic import synthetic_meeting

__all__ = ["all_segmentations", "log_prior", "synthetic_meeting"]
