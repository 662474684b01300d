"""In CI, when the public tables are there, every test must run."""

import os

import pytest

pytest_plugins = ["servers"]

# Without this, scikit-learn skips one of its checks of an estimator. It must be set before SciPy is imported.
os.environ.setdefault("SCIPY_ARRAY_API", "1")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


def fail_if_skipped(report):
    if os.environ.get("GAINTREE_NO_SKIPS") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[-1]} (GAINTREE_NO_SKIPS is set, so no test may be skipped)"
    return report
