"""Parses XML for every reader that needs it."""

import re
from typing import TYPE_CHECKING, Any, TypeAlias

import segkit

__all__ = ["parse_xml"]

# lxml is slow to import, so it is loaded only when a file needs it.
if TYPE_CHECKING:
    from lxml.etree import _Element

    Element: TypeAlias = _Element
else:
    Element = Any

MAX_TAGS = 10_000_000


def root_name(source: segkit.Source) -> str | None:
    """The name of the first element, without its prefix, or None if the file is not XML."""
    prolog = r"(?s)\s*+(?:(?:<!--.*?-->|<[?!][^<>]*+>?|\]>)\s*+)*+"
    match = re.match(prolog + r"<(?:\w+:)?(\w+)[\s>]", source.text[:4096])
    return match[1] if match else None


def parse_xml(source: segkit.Source, *, decoded: bool = False) -> Element:
    """The root of an XML file, without comments. No entity is expanded and nothing is fetched.

    Args:
        source: The file.
        decoded: Parse `source.text`, whatever encoding the file declares. An editor that saves
            a file in another encoding leaves its declaration as it was.

    Raises:
        InputError: The XML is not well formed, or has entities whose text would be lost.
    """
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        encoding="utf-8" if decoded else None,
    )
    # Not `source.data`, which would keep every file of a corpus in memory.
    data = source.text.strip().encode() if decoded else source.read()
    if len(data) > MAX_TAGS and data.count(b"<") > MAX_TAGS:
        raise source.error(f"holds more than the limit of {MAX_TAGS:,} XML tags")
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise source.error(f"invalid or truncated XML: {error.msg}", error.lineno) from None
    info = root.getroottree().docinfo
    declared = info.internalDTD is not None and info.internalDTD.entities()
    if declared or (info.doctype and next(root.iter(etree.Entity), None) is not None):
        raise source.error("uses XML entities, which segkit does not expand")
    return root
