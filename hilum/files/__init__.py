"""Text, tables and archives in, tables out, and writes that are whole or nothing."""

from hilum.files.atomic_writes import replacing, sweep_drafts
from hilum.files.bundles import ARCHIVES, File, files_in, is_bundle
from hilum.files.bytes_and_text import decode, explaining_read_errors, read_bytes, read_text
from hilum.files.compression import unpacking
from hilum.files.digests import digest
from hilum.files.frames import as_text, plain_name, with_named_index
from hilum.files.table_reading import FORMATS, parse_table, read_table
from hilum.files.table_writing import check_outputs, defused, undefused, write_table
from hilum.files.text_lines import lines_of

__all__ = [
    "ARCHIVES",
    "FORMATS",
    "File",
    "as_text",
    "check_outputs",
    "decode",
    "defused",
    "digest",
    "explaining_read_errors",
    "files_in",
    "is_bundle",
    "lines_of",
    "parse_table",
    "plain_name",
    "read_bytes",
    "read_table",
    "read_text",
    "replacing",
    "sweep_drafts",
    "undefused",
    "unpacking",
    "with_named_index",
    "write_table",
]
