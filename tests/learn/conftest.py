import pytest

from gaintree.learn.loops import engine


@pytest.fixture(params=[False, True], ids=["interpreted", "compiled"])
def either_engine(request, monkeypatch):
    monkeypatch.setattr(engine, "compiled", request.param)
    monkeypatch.setattr(engine, "_switch_if_over", lambda *_: None)
