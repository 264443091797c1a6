"""A file per kind of claim: its recognition, message and fix."""
