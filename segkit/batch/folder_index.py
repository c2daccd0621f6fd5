"""The file that lists a folder's results, for a format that has one."""

import os
from pathlib import Path

from segkit.batch.ledger import Ledger, Record, digest
from segkit.batch.outcome import Outcome
from segkit.interfaces import Writer
from segkit.io.safe_write import write_atomically
from segkit.io.source import Source
from segkit.registry.blame import blame

# An index is recorded as a result of the folder that it lies in, which no other result is.
_ITS_FOLDER = "."


def write_index(folder: Path, writer: Writer, ledger: Ledger, fingerprint: str) -> Outcome | None:
    """List all the results that segkit has recorded in the folder, whichever run wrote them.

    Only an unedited index of segkit's is ever replaced. Any other file gets a `skipped` outcome.
    """
    if writer.index_name is None or not folder.is_dir():
        return None
    members, path = Source.from_path(folder).members, folder / writer.index_name
    names = [
        name
        for name in members
        if name.endswith(writer.suffix)
        and any(record.input != _ITS_FOLDER for record in ledger.records_of(folder / name))
        and members[name].path  # A file that cannot be read has none.
    ]
    if not names:
        return None
    listing = digest(repr([(name, (folder / name).stat().st_mtime_ns) for name in names]))
    if os.path.lexists(path):
        record = ledger.record_of(path, Source.from_path(path).data) if path.is_file() else None
        if record is None or record.input != _ITS_FOLDER:
            message = f"{path}: is your own file, so it was kept; rename it to get segkit's index"
            return Outcome(str(path), "skipped", message, path=path)
        if (record.input_content, record.settings) == (listing, fingerprint):
            return None
    with blame(writer):
        content = writer.index((name, members[name].data) for name in names)
    ledger.add(path, Record(path.name, digest(content), _ITS_FOLDER, listing, fingerprint))
    write_atomically(path, content)
    return None
