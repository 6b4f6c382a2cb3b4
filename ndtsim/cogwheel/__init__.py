"""The sound of a sintered cogwheel: its elastic modes, its cracks and its recordings."""
