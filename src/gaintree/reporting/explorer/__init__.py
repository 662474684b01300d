"""The record as data for the HTML report's scripts. They lay it out, and compute no gain."""
