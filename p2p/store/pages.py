"""Records inside a web page, in a form that survives being mailed or saved by an editor.

Each is base64 in an HTML comment. Names and chat are escaped on the page, so they cannot open one.
"""

import base64
import binascii
import codecs
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from protocol.errors import Malformed

MAX_ENCLOSED_BYTES = 256 * 1024**2
MAX_PAGE_BYTES = 1024**3
OPENING_BYTES = 512  # enough to tell a page by

_OPENS_A_PAGE = re.compile(r"\s*(<!--.*?-->\s*)*<(!doctype\s+html|html)", re.I | re.S)
_OPENS_A_RECORD = re.compile(r"<!--\s*undercup\s+record\s+name=(\S*)")


def enclosed(files: Mapping[str, bytes]) -> Iterator[str]:
    for name, data in files.items():
        label = quote(name, safe="", errors="surrogatepass")
        yield f"<!-- undercup record name={label}\n{base64.encodebytes(data).decode()}-->\n"


def _text(data: bytes) -> str:
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", "replace")


def is_page(opening: bytes) -> bool:
    return bool(_OPENS_A_PAGE.match(_text(opening[:OPENING_BYTES])))


def records_in(page: bytes) -> dict[str, bytes]:
    """By name. Raises `Malformed` if there is none, or if one cannot be taken out."""
    text, files, end = _text(page), {}, 0
    while opening := _OPENS_A_RECORD.search(text, end):
        if (end := text.find("-->", opening.end())) < 0:
            raise Malformed("the record inside it is cut short")
        try:
            data = base64.b64decode("".join(text[opening.end() : end].split()), validate=True)
        except (binascii.Error, ValueError):
            raise Malformed("the record inside it has been altered") from None
        files[unquote(opening[1])] = data
    if not files:
        raise Malformed(
            "it is a web page that has no record inside, as those of Undercup 0.2.0 and earlier "
            "have none; ask its sender for the record, or for a new page"
        )
    return files
