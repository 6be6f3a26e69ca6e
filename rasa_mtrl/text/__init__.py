"""String operations that need no model: normalization, value matching and negation."""
