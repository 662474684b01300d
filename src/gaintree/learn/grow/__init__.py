"""Grows a tree a level at a time: count the rows, score each candidate, choose the winner."""
