"""Turns HTML into a PDF, in a child process that runs WeasyPrint."""
