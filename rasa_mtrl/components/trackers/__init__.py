"""Conversion of Rasa trackers, stories and domains to the data model of this package."""
