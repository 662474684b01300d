"""Finds the header and the rows of data in a grid of text."""
