"""The model file: writing it, reading it, checking it and upgrading older formats."""
