"""Readers of the ICSI and AMI corpora in the layout of the NITE XML Toolkit (NXT)."""
