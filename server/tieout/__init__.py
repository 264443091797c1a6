"""A spell checker for the numbers in a report."""

__version__ = "0.1.0"
