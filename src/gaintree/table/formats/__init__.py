"""One reader for each kind of source. Bytes or a frame go in, and columns of cells come out."""
