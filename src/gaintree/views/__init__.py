"""Tables of gains, branches and leaves, built once for the terminal, the reports and documentation."""
