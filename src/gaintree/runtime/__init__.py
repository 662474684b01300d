"""What any program needs from its system: writing files, child processes and showing progress."""
