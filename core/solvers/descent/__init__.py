"""Gradient descent, for linear and logistic models and a network with one hidden layer.

One loop, in `epochs`, trains all three. `linear` and `network` find the gradient, `step` follows
it, `layout` has the starts, and `run` puts them together.
"""
