"""A spell checker for the numbers in a report."""
