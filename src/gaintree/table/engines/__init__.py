"""The databases and query engines that a table can be in."""
