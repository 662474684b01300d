"""A record goes in; DOT and pictures come out."""
