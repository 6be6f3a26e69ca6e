"""A linear semi-Markov CRF, whose span scores are averaged with those of the entity head.

With a hundred examples, it learns from single context words, such as the "out" of "check out on",
more reliably than the network does.
"""
