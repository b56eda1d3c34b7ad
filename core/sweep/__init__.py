"""Fitting a model at every value of one setting. Experiments reach the solvers only here."""
