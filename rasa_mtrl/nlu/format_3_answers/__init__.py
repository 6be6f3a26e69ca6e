"""Rule-based answers to slot requests, for the models of formats 2 and 3.

Their networks have no input for the requested slot. Training creates none of this.
"""
