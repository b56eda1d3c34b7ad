"""Gradient descent, for linear and logistic models and a network with one hidden layer.

A linear model is the network's last layer alone, so one loop trains all three. `layers` has the
formulas, `epochs` the loop, `layout` the starts, and `run` puts them together.
"""
