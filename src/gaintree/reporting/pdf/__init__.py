"""HTML goes in and a PDF comes out, by way of a second process that runs WeasyPrint."""
