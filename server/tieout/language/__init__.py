"""Figures, units, periods and words."""
