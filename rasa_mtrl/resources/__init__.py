"""Language data that is the same for every bot: one YAML file for each language code."""
