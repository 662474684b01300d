"""Numbers, comments and CASE, as the exported SQL writes them for every engine."""

from gaintree.wording.formatting import exact


def double(value: float) -> str:
    """With an exponent, so that no engine reads it as a decimal and rounds it to fit its neighbours."""
    digits = exact(value)
    return digits if "e" in digits else f"{digits}e0"


def inert_comment(comment: str) -> str:
    """Spark replaces ${name} in comments too, and a backslash at the end of a line continues one."""
    return "\n".join(
        f"{line} ." if line.endswith("\\") else line for line in comment.replace("${", "$ {").split("\n")
    )


def case(*branches: str) -> str:
    return "\n      ".join(["CASE", *branches]) + " END"
