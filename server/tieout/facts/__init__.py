"""Data files to facts."""
