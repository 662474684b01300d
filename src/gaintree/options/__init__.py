"""Every option, declared once for the commands, project files, documentation blocks and the API."""
