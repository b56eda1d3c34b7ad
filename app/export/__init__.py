"""Experiments written out as scikit-learn scripts that run without Fitscope."""
