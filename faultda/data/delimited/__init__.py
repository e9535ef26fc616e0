"""Columns of numbers in text, under whatever an instrument wrote above them."""
