"""Audits, comparisons and verdicts as rich renderables."""

from gaintree.export.terminal.audit_view import audit_view
from gaintree.export.terminal.comparisons import diff_view, verification_view
from gaintree.export.terminal.plain import plain_text

__all__ = ["audit_view", "diff_view", "plain_text", "verification_view"]
