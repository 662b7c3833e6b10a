"""Tables in and out, and writes that are whole or nothing."""

from hilum.files.bundles import ARCHIVES, File, files_in, is_bundle
from hilum.files.reading import (
    FORMATS,
    as_text,
    decode,
    parse_table,
    plain_name,
    read_bytes,
    read_table,
    read_text,
)
from hilum.files.writing import check_outputs, defused, replacing, undefused, write_table

__all__ = [
    "ARCHIVES",
    "FORMATS",
    "File",
    "as_text",
    "check_outputs",
    "decode",
    "defused",
    "files_in",
    "is_bundle",
    "parse_table",
    "plain_name",
    "read_bytes",
    "read_table",
    "read_text",
    "replacing",
    "undefused",
    "write_table",
]
