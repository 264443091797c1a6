"""Expressions over facts, their evaluator, and verdicts."""
