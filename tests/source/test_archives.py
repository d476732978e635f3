"""Zip and tar archives as people and their tools make them, and as they arrive damaged."""

import gzip
import io
import os
import tarfile
import zipfile

import pytest

TEXT = "int answer;\n" * 10


def zipped(*entries, method=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in entries:
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def tarred(*entries, compression="", **options):
    """Each entry is (name, content) or (name, link target, type)."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}", **options) as archive:
        for name, content, *kind in entries:
            entry = tarfile.TarInfo(name)
            if kind:
                entry.type, entry.linkname = kind[0], content
            else:
                content = content.encode() if isinstance(content, str) else content
                entry.size = len(content)
            archive.addfile(entry, None if kind else io.BytesIO(content))
    return data.getvalue()


def with_zip_field(data, local_offset, value):
    """Changes a field of a one-entry zip in both of its headers."""
    data = bytearray(data)
    for at in (local_offset, data.index(b"PK\1\2") + local_offset + 2):
        data[at : at + len(value)] = value  # noqa: E203
    return bytes(data)


@pytest.fixture
def unpack(fetch, tmp_path):
    def run(data, name="hand-in", **options):
        (tmp_path / name).write_bytes(data)
        return fetch(tmp_path / name, **options)

    return run


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz", "zip"])
def test_archives_are_known_by_content(unpack, compression):
    entry = ("hw/answer.c", TEXT)
    data = zipped(entry) if compression == "zip" else tarred(entry, compression=compression)
    result = unpack(data, "answer.c")
    assert (result.files, result.single_file) == ({"hw/answer.c": TEXT}, False)


@pytest.mark.parametrize(
    "name, text",
    [("a.zip", TEXT), ("a.c", ""), ("a.c", " " * 257 + "ustar"), ("a.ipynb", "{}"), ("._a.c", "x")],
)
def test_other_files_are_the_whole_hand_in(unpack, name, text):
    result = unpack(text.encode(), name)
    assert (result.files, result.single_file) == ({name: text}, True)


def test_a_tar_in_zstd(unpack):
    data = tarred(("a.c", TEXT))
    frame = b"\x28\xb5\x2f\xfd\x00\x38" + (len(data) << 3 | 1).to_bytes(3, "little")
    assert unpack(frame + data).files == {"a.c": TEXT}  # one last block, stored as it is


def test_a_program_in_utf_16_is_no_archive(unpack):
    assert unpack((TEXT * 10).encode("utf-16"), "answer.c").single_file


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_empty_archive(unpack, pack):
    assert unpack(pack(), "a.tar").files == {}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_names_stay_inside(unpack, pack):
    names = ["a.c", "../a.c", "/home/b.c", "./x//c.c", "x/../../d.c", "hw/.git/HEAD", "n" * 256]
    assert unpack(pack(*((name, name) for name in names))).files == {
        "a.c": "a.c",
        "__/a.c": "../a.c",
        "home/b.c": "/home/b.c",
        "x/c.c": "./x//c.c",
        "x/__/__/d.c": "x/../../d.c",
    }


def test_a_path_that_is_too_long(unpack):
    unpack(zipped(("/".join(["n" * 250] * 9), ""))).assert_is("refused", "limit of 2048 bytes")


def test_a_zip_from_windows(unpack):
    data = zipped(("hw\\", ""), ("none\\", ""), ("hw\\a.c", "a"), ("C:\\hw/sub\\b.c", "b"))
    assert unpack(data).files == {"hw/a.c": "a", "hw/sub/b.c": "b"}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_last_of_a_name_stays_and_a_folder_wins(unpack, pack):
    data = pack(("a", "old"), ("d/f", "f"), ("d.c", ""), ("a", "new"), ("d", "file"))
    assert unpack(data).files == {"a": "new", "d.c": "", "d/f": "f"}


def test_hard_links_and_special_files(unpack):
    data = tarred(
        ("./hw/a", TEXT),
        ("hw/a", "./hw/a", tarfile.LNKTYPE),
        ("other/b", "./hw/a", tarfile.LNKTYPE),
        ("outside", "/absent/file", tarfile.LNKTYPE),
        ("pipe", "", tarfile.FIFOTYPE),
        ("device", "", tarfile.CHRTYPE),
        ("door", "/absent", tarfile.SYMTYPE),
        ("door/c", "c"),
    )
    expected = {"door/c": "c", "hw/a": TEXT, "other/b": TEXT, "outside": "<bad link>"}
    assert unpack(data).files == expected


@pytest.mark.parametrize("layout", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_tar_with_names_that_are_not_utf_8(unpack, layout):
    assert unpack(tarred(("\udce9/a.c", TEXT), format=layout)).files == {"\\xe9/a.c": TEXT}


def test_a_zip_with_names_that_are_not_utf_8(unpack):
    data = zipped(("?/a.c", TEXT)).replace(b"?/a.c", b"\xe9/a.c")
    assert unpack(data).files == {"\\xe9/a.c": TEXT}


def test_a_zip_whose_name_claims_to_be_utf_8_and_is_not(unpack):
    data = zipped(("é/a.c", TEXT)).replace("é".encode(), b"\xe9\xe9")
    assert unpack(data).files == {"unreadable-name-0": TEXT}


def test_an_encrypted_zip(unpack):
    data = with_zip_field(zipped(("a.c", TEXT)), 6, b"\1")
    unpack(data).assert_is("refused", "a.c", "without a password")


NOISE = [("a.c", TEXT), ("noise", os.urandom(100_000)), ("b.c", TEXT)]
DAMAGED = {
    "half a zip": zipped(*NOISE)[:50_000],
    "a zip without its index": zipped(*NOISE)[:-30],
    "a changed zip": zipped(("a.c", TEXT)).replace(b"answer", b"ansver", 1),
    "half a tar": tarred(*NOISE)[:50_000],
    "a tar cut between two files": tarred(*NOISE, format=tarfile.USTAR_FORMAT)[:1024],
    "half a tar.gz": tarred(*NOISE, compression="gz")[:50_000],
    "gzip without tar": gzip.compress(TEXT.encode()),
    "rar": b"Rar!\x1a\7\0" + bytes(range(200)),
    "nothing": b"",
}


@pytest.mark.parametrize("case", DAMAGED)
@pytest.mark.parametrize("file_size", [1000, 1_000_000])
def test_a_damaged_archive_is_refused(unpack, fetch, case, file_size):
    unpack(DAMAGED[case], "a.zip", file_size=file_size).assert_is("refused", "pack it again")
    assert fetch.stored() == []


def test_bombs(unpack):
    zeros = bytes(2_000_000)
    packed = tarred(("__MACOSX/a", zeros), compression="gz")
    unpack(packed, unpacked_size=1 << 20).assert_is("refused", "limit of 1 MiB")
    packed = zipped(("a", zeros), method=zipfile.ZIP_DEFLATED)
    understated = with_zip_field(packed, 22, (10).to_bytes(4, "little"))
    unpack(understated, total_size=1 << 20).assert_is("refused")
    assert unpack(understated, file_size=1000).files == {"a": "<too large>"}
