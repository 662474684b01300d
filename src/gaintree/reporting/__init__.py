"""A record and its study go in; HTML, PDF and Markdown come out."""
