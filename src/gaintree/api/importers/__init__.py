"""Audits of trees that other libraries grew."""
