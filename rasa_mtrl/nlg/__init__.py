"""Response templates: delexicalization, filling, and screening for leaked values."""
