"""Trains a `crf` model. None of this is imported when a transcript is only segmented."""
