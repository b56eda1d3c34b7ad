"""Solvers: each takes arrays and minimises the objective in `core.models.objective`."""
