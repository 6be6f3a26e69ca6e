"""The experiments of the two papers: their protocols, their baselines and the runner."""
