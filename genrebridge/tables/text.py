"""Files as bytes and as text."""

import codecs
import re
from collections.abc import Iterator
from functools import partial

from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.tables.streams import Stream, display_name, open_stream

BLOCK_BYTES = 4 << 20
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Four accented letters in a row are Cyrillic, Greek or the like.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}")
_ESCAPE = re.compile(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")


def read_bytes(path: PathLike) -> bytes:
    """The content of a file, or of standard input for `-`, unpacked from gzip, bzip2, xz, zstd or zip."""
    with open_stream(path) as stream:
        return stream.read_all()


def read_text(path: PathLike) -> str:
    """The text of a file, as `read_bytes` finds it and `decode` reads it."""
    name = display_name(path)
    text = decode(read_bytes(path), name)
    if not text.strip():
        raise InputError(f"{name} is empty", [name])
    return text


def decode(data: bytes, name: str = "the text") -> str:
    r"""UTF-8, UTF-16 or Windows-1252 as text, with no byte-order mark and with `\n` for each line end.

    >>> decode(b"Forr\xf3\r\n"), decode("Forró".encode("utf-16"))
    ('Forró\n', 'Forró')
    """
    return b"".join(_as_utf8(iter([data]), data[:2], name)).decode()


def check_json_escapes(text: str) -> None:
    """Refuse JSON in which an escape stands for half a character, as where an emoji was cut in two."""
    if ("\\ud" in text or "\\uD" in text) and (half := next(filter(None, _ESCAPE.findall(text)), None)):
        raise InputError(f"the JSON escape {half} stands for half a character", [half])


def without_xml_declaration(text: str) -> str:
    """Once XML is decoded, the encoding that it declares no longer holds."""
    return re.sub(r"\A\s*<\?xml\s[^>]*>", "", text)


def utf8_blocks(stream: Stream) -> Iterator[bytes]:
    """What `decode` gives, as UTF-8 in blocks of whole lines, for files of any size."""
    start = stream.peek(2)
    return _as_utf8(iter(partial(stream.read, BLOCK_BYTES), b""), start, stream.name)


def _as_utf8(chunks: Iterator[bytes], start: bytes, name: str) -> Iterator[bytes]:
    if start in _UTF16_MARKS:  # its lines cannot be found among its bytes
        chunks = codecs.iterencode(codecs.iterdecode(chunks, "utf-16"), "utf-8")
    try:
        for block in _whole_lines(chunks):
            if b"\0" in block:
                raise _not_text(name)
            block = _recoded(block.removeprefix(codecs.BOM_UTF8), name)
            yield block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
    except UnicodeError as error:
        raise _not_text(name) from error


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    block = next(chunks, b"")
    for chunk in chunks:
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if end:
            yield block + memoryview(chunk)[:end]
            block = chunk[end:]
        else:
            block += chunk
    if block:
        yield block


def _recoded(block: bytes, name: str) -> bytes:
    """Lines that are not UTF-8 are Windows-1252, so files that were joined may hold both."""
    try:
        block.decode()
    except UnicodeDecodeError:
        if len(lines := block.splitlines(keepends=True)) > 1:
            return b"".join([line if line.isascii() else _recoded(line, name) for line in lines])
        if _OTHER_SCRIPT.search(block):
            raise _not_text(name) from None
        return block.decode("cp1252").encode()
    return block


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark: save it as UTF-8",
        [name],
    )
