"""A file or a frame goes in; typed, encoded columns come out, with notices."""
