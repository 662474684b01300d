"""Grows and prunes a tree on encoded columns, with the score of every candidate, and predicts with it."""
