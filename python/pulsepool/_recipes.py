"""The built-in chains."""

from collections.abc import Mapping
from difflib import get_close_matches
from types import MappingProxyType

from . import _core

PREFIX = "recipe:"

recipes: Mapping[str, str] = MappingProxyType(dict(_core.recipes()))
"""The text of each built-in chain, by its name. A comment on top says what it gives."""


def chain_text(chain: str) -> str:
    """The text that "recipe:NAME" stands for. Any other chain is its own text."""
    if not isinstance(chain, str) or not chain.startswith(PREFIX):
        return chain
    name = chain.removeprefix(PREFIX)
    if name in recipes:
        return recipes[name]
    near = " or ".join(map(repr, get_close_matches(name.lower(), recipes)))
    hint = f" (did you mean {near}?)" if near else ""
    raise _core.Error(f"there is no recipe {name!r}{hint}; pulsepool.recipes has them all")
