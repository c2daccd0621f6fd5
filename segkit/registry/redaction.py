"""Keeps keys and passwords out of everything that segkit prints or stores."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import attrs

HIDDEN = "***"

# A tokenizer's `pad_token` is no secret, and neither is a `sort_key`.
_SECRET_NAME = (
    r"(?:(?:api|access|account|app|auth|licen[cs]e|openai|private|secret|subscription)[_-]?key"
    r"|(?<!pad_)(?<!unk_)(?<![be]os_)(?<!sep_)(?<!cls_)(?<!mask_)(?<!stop_)token"
    r"|secret|password|passwd|passphrase|credentials?|authorization)"
)
_NAMED_AS_SECRET = re.compile(rf"{_SECRET_NAME}$", re.IGNORECASE)
_CREDENTIALS = re.compile(
    # The user and password of a URL, and a value in its query.
    r"(?<=://)[^/\s]+(?=@)"
    r"|(?P<query>[?&][\w-]*(?:key|sig|signature|code|auth)=)[^&#,\s'\"]+"
    # A secret in a spec, a query or a printed mapping.
    rf"|(?P<name>{_SECRET_NAME}(?:\s*=\s*|['\"]:\s*))(?:'[^']*'|\"[^\"]*\"|[^&,\s'\"]+)",
    re.IGNORECASE,
)


def is_secret(field: attrs.Attribute[Any]) -> bool:
    """Whether a parameter is declared secret or, without a declaration, is named like a secret."""
    declared = field.metadata.get("secret")
    if declared is not None:
        return bool(declared)
    return field.type not in (bool, int, float) and bool(_NAMED_AS_SECRET.search(field.alias or ""))


def secrets_of(component: object) -> dict[str, Any]:
    """The values of a component's secret parameters, by name."""
    fields = getattr(component, "__attrs_attrs__", ())
    return {f.alias: getattr(component, f.name, None) for f in fields if f.init and is_secret(f)}


def without_secrets(text: str, secrets: Iterable[Any] = ()) -> str:
    """The text without `secrets`, the credentials in URLs, and values that are named as secret."""
    for secret in filter(None, secrets):
        text = text.replace(str(secret), HIDDEN)
    return _CREDENTIALS.sub(lambda found: f"{found['query'] or found['name'] or ''}{HIDDEN}", text)
