"""Guided lessons: data files that arrange the lab's own settings, controls and figures."""
