"""Training code that the classifier and the policies share."""
