"""How `crf` follows an agenda. It is imported only when there is one."""
