"""The exact engine and its decoders, public for outside segmenters too."""
