"""One module per section of the report. Each turns the record and the study into a typed view."""
