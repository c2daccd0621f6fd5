"""Registers the readers `textgrid` and `elan`."""

import segkit


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    register(
        "reader", "textgrid", f"{__name__}.textgrid:TextGrid", "Praat TextGrid, long or short."
    )
    register("reader", "elan", f"{__name__}.elan:Elan", "ELAN annotations (.eaf).")
