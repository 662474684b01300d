"""What a project's lock file needs to know about a table on a server."""

from gaintree.errors import GaintreeError


def database_digest(url: str, query: str | None) -> str:
    """It changes when any row does. Empty if the table cannot be read; the build will then say why."""
    from gaintree.table.engines.finding import server_at

    try:
        return server_at(url, query).digest()
    except GaintreeError:
        return ""
