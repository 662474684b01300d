"""Describes any exception in one line."""

import os
import traceback

from gaintree.errors import GaintreeError


def cause_of(error: Exception) -> str:
    if os.environ.get("GAINTREE_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, GaintreeError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Use fewer rows or columns, or limit the tree with --max-depth."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    detail = str(error).strip().partition("\n")[0]
    return f"Internal fault ({type(error).__name__}: {detail}). Set GAINTREE_DEBUG=1 to see where."
