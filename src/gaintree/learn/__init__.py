"""Encoded columns go in; a grown and pruned tree comes out, with the score of every candidate."""
