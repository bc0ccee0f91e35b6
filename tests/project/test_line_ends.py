"""Tests that a digest reads each CRLF as a line feed, wherever the stream is cut into chunks."""

from hashlib import sha256
from itertools import product

import pytest

from zag_audit.project import file_hash
from zag_audit.project.page_files import content_digest


@pytest.mark.parametrize("size", [1, 2, 3, 8])
def test_no_cut_changes_a_digest(tmp_path, monkeypatch, size):
    monkeypatch.setattr(file_hash, "_CHUNK", size)
    for data in map(bytes, product(b"a\r\n", repeat=5)):
        wanted = sha256(data.replace(b"\r\n", b"\n")).hexdigest()
        assert content_digest(data[start : start + size] for start in range(0, 5, size)) == wanted
        (tmp_path / "file").write_bytes(data)
        with (tmp_path / "file").open("rb") as file:
            raw, folded, *_ = file_hash.hash_contents(file.fileno(), 5)
        assert (raw, folded or raw) == (sha256(data).hexdigest(), wanted)
