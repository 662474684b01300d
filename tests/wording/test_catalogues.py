import tomllib
from string import Formatter

import pytest

from gaintree.wording.words import CATALOGUES

AREAS = sorted({path.stem for path in CATALOGUES.glob("*/*.toml")})


def fields_by_key(lang, area):
    """The forms for one and for many are one message."""
    waiting = [((), tomllib.loads((CATALOGUES / lang / f"{area}.toml").read_text(encoding="utf-8")))]
    found = {}
    while waiting:
        key, message = waiting.pop()
        if isinstance(message, str):
            found.setdefault(".".join(key), set()).update(
                part[1] for part in Formatter().parse(message) if part[1]
            )
        elif message.keys() == {"one", "other"}:
            waiting += [(key, form) for form in message.values()]
        else:
            waiting += [((*key, name), inner) for name, inner in message.items()]
    return found


@pytest.mark.parametrize("area", AREAS)
def test_english_and_chinese_have_the_same_keys_and_fields(area):
    assert fields_by_key("en", area) == fields_by_key("zh", area)
