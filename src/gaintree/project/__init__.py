"""Many outputs at once: a report for each table of a folder, and everything that a project file lists."""
