"""Registers the readers `textgrid` and `elan`."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    register(
        "reader",
        "textgrid",
        f"{__name__}.textgrid:TextGrid",
        "Reads Praat TextGrid files, in the long or short form.",
    )
    register("reader", "elan", f"{__name__}.elan:Elan", "Reads ELAN annotation files (.eaf).")
