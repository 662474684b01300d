"""Numbers, conditions and reasons as words, in each language. Nothing here is escaped."""
