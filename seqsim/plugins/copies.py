"""Copies of plug-ins, which are known by their hash, even after a trip through other systems."""

import os
import unicodedata
from functools import partial
from pathlib import Path

from seqsim.errors import InputError
from seqsim.kernels.cache import PLUGINS, cache_root
from seqsim.plugins.source import Source, local_name, read_folder


def plugin_folder(digest: str) -> Path:
    """Where a plug-in is run from: a copy, which edits to the original cannot reach."""
    return cache_root() / PLUGINS / digest


def unpack(source: Source) -> Path:
    """Puts a plug-in where it is run from, or mends the copy that is there."""
    source.write_to(folder := plugin_folder(source.digest))
    return folder


def read_copy(folder: Path, main: str, digest: str) -> Source | None:
    """The plug-in with this hash, if that is what the folder holds."""
    try:
        return as_hashed(read_folder(folder, local_name(main)), main, digest)
    except (InputError, OSError):
        return None


def as_hashed(found: Source, main: str, digest: str) -> Source | None:
    """The files as they were hashed, if they differ only by litter or in how accents are stored."""
    for files in (found, found.without_litter()):
        for form in (None, "NFC", "NFD"):
            rename = partial(_respelled, main=main, form=form)
            source = Source(
                local_name(main),
                {rename(name): content for name, content in files.files.items()},
                frozenset(map(rename, files.programs)),
            )
            if source.digest == digest:
                return source
    return None


def _respelled(name: str, main: str, form: str | None) -> str:
    text = os.fsencode(name).decode(errors="surrogateescape")
    if unicodedata.normalize("NFC", text) == unicodedata.normalize("NFC", main):
        return local_name(main)
    return local_name(unicodedata.normalize(form, text)) if form else name  # type: ignore[arg-type]
