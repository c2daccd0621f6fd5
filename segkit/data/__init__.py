"""The immutable values that pass between components."""
