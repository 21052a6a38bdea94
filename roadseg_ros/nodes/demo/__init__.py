"""`scripts/demo`: plays footage into the real node, and teaches it through its service."""
