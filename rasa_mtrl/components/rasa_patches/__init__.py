"""Every change that this package makes to Rasa. `registry.py` lists and installs them."""
