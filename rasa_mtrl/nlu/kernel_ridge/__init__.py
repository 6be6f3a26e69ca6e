"""An intent classifier that uses kernel ridge regression on the similarity to training examples.

With ten examples per intent it is as accurate as the network and makes different errors. Unlike the
network, it gives a score near 0 to a text that is similar to no example.
"""
