"""From a flat run of text to the tree of sections."""
