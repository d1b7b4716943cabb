"""Searches that find short solutions and prove nothing. Their lengths are upper bounds."""
