"""Episodic training of the neural method. Only `recipe` can be imported without the extra."""
