"""The rules that hold for a tree by every route: links, clutter, limits and the id."""

import os
import subprocess
import tarfile
import zipfile

import pytest
from courses import Executable, Link, write_files
from git_servers import make_repository

MIB = 1 << 20
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"


def pack(route, folder, files):
    if route == "git":
        return make_repository(folder, files)
    write_files(folder, files)
    packed = folder.with_suffix(".packed")
    if route == "tar":
        with tarfile.open(packed, "w:gz", compresslevel=1) as archive:
            archive.add(folder, ".")
    if route == "zip":
        with zipfile.ZipFile(packed, "w") as archive:
            for name in files:
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (folder / name).lstat().st_mode << 16
                link = isinstance(files[name], Link)
                content = files[name].target if link else (folder / name).read_bytes()
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return folder if route == "folder" else packed


ROUTES = ["folder", "git", "tar", "zip"]


@pytest.fixture(params=ROUTES)
def hand_in(request, tmp_path):
    return lambda files: pack(request.param, tmp_path / "work", files)


def test_every_route_gives_the_same_id(fetch, tmp_path):
    files = {
        "HW 1/réponse.c": "answer",
        "HW 1/line\nend": "",
        "run": Executable("#!/bin/sh"),
        "alias": Link("HW 1"),
        "lost": Link("nowhere"),
        "weights": POINTER,
        "data": "x" * 5000,
        "__MACOSX/x": "",
        "HW 1/._réponse.c": "",
        ".pargrade/state": "",
    }
    results = [fetch(pack(route, tmp_path / route, files), file_size=4096) for route in ROUTES]
    assert len({result.snapshot for result in results}) == 1
    assert results[0].files == {
        "HW 1/line\nend": "",
        "HW 1/réponse.c": "answer",
        "alias/line\nend": "",
        "alias/réponse.c": "answer",
        "data": "<too large>",
        "lost": "<bad link>",
        "run": "#!/bin/sh",
        "weights": "<lfs>",
    }
    entries = results[0].entries
    assert [path for path in entries if entries[path]["executable"]] == ["run"]
    assert (entries["data"]["size"], entries["lost"]["target"]) == (5000, "nowhere")


def test_links(fetch, hand_in, tmp_path):
    write_files(tmp_path, {"secret": "secret"})
    good = {"a": "src/deep/f", "b": "./a", "src/c": "../a", "d": "dir/../deep//f"}
    bad = {
        "up": "../secret",
        "absolute": str(tmp_path / "secret"),
        "through": "dir/../../../secret",
        "self": "self",
        "ping": "pong",
        "pong": "ping",
        "root": ".",
        "src/parent": "../src",
        "under-a-file": "a/../a",
        "past-nothing": "absent/../a",
    }
    links = {name: Link(target) for name, target in {**good, **bad, "dir": "src/deep"}.items()}
    assert fetch(hand_in({"src/deep/f": "text", **links})).files == {
        **dict.fromkeys([*good, "dir/f", "src/deep/f"], "text"),
        **dict.fromkeys(bad, "<bad link>"),
    }


def test_folders_that_link_to_each_other(fetch, hand_in):
    files = fetch(hand_in({"a/f": "f", "a/to-b": Link("../b"), "b/to-a": Link("../a")})).files
    assert files == {
        "a/f": "f",
        "a/to-b/to-a": "<bad link>",
        "b/to-a/f": "f",
        "b/to-a/to-b": "<bad link>",
    }


def test_links_that_multiply_are_bounded_and_refuse_nothing(fetch, tmp_path):
    files = {"node_modules/0/f": "", "real/answer.c": "answer", "src": Link("real")}
    for level in range(1, 15):
        files.update({f"node_modules/{level}/{n}": Link(f"../{level - 1}") for n in range(5)})
    result = fetch(write_files(tmp_path / "work", files), linked_entries=500)
    assert result.files["src/answer.c"] == "answer"
    assert len(result.files) <= len(files) + 500


@pytest.mark.parametrize(
    "limit, enough, words",
    [
        ("entries", 3, "limit of 2 files and folders"),
        ("total_size", 30, "limit of 29 B"),
        ("names_size", 12, "names take more than the limit of 11 B"),
    ],
)
def test_limits(fetch, hand_in, limit, enough, words):
    location = hand_in({f"{n}.cu": str(n) * 10 for n in range(3)})
    fetch(location, **{limit: enough - 1}).assert_is("refused", words)
    assert fetch.stored() == []
    assert len(fetch(location, **{limit: enough}).files) == 3


def test_depth(fetch, hand_in):
    fetch(hand_in({"d/" * 100 + "f": ""})).assert_is("refused", "limit of 100 levels")


def test_the_size_of_a_file(fetch, hand_in):
    result = fetch(hand_in({"fits": "x" * 10, "over": "x" * 11}), file_size=10, total_size=10)
    assert result.files == {"fits": "x" * 10, "over": "<too large>"}


def test_a_huge_file_is_listed_and_a_large_one_streamed(fetch, tmp_path):
    work = write_files(tmp_path / "work", {"answer.c": "", "huge": "", "large": ""})
    os.truncate(work / "huge", 100 << 30)
    os.truncate(work / "large", 32 * MIB)
    result, small = fetch(work), fetch(work / "answer.c")
    (work / "huge").unlink()
    assert result.entries["huge"]["kind"] == "too large"
    assert os.path.getsize(result.entries["large"]["object"]) == 32 * MIB
    assert result.peak_kib < small.peak_kib + 16 * 1024


def test_an_absolute_link_that_stays_inside_a_folder(fetch, tmp_path):
    work = tmp_path / "work"
    write_files(tmp_path, {"work/src/f": "text", "alias": Link("work"), "work2/f": "other"})
    links = {"a": work / "src/f", "b": tmp_path / "alias/src", "c": tmp_path / "work2/f"}
    write_files(work, {name: Link(str(target)) for name, target in links.items()})
    expected = {"a": "text", "b/f": "text", "c": "<bad link>", "src/f": "text"}
    assert fetch(tmp_path / "alias").files == expected


def test_a_fifo_is_never_opened(fetch, tmp_path):
    work = write_files(tmp_path / "work", {"answer.c": "", "to-pipe": Link("pipe")})
    os.mkfifo(work / "pipe")
    assert fetch(work).files == {"answer.c": "", "to-pipe": "<bad link>"}
    fetch(work / "pipe").assert_is("failed", "neither a file nor a folder")


def test_a_store_inside_the_folder_is_left_out(fetch):
    write_files(fetch.scratch.parent, {"answer.c": ""})
    assert (
        fetch(fetch.scratch.parent).files == fetch(fetch.scratch.parent).files == {"answer.c": ""}
    )


@pytest.mark.parametrize("name", ["hw", "hw/answer.c"])
def test_what_may_not_be_read_is_not_the_students_failure(fetch, tmp_path, name):
    work = write_files(tmp_path / "work", {"hw/answer.c": ""})
    fetch.obey_permissions()
    (work / name).chmod(0)
    result = fetch(work)
    (work / name).chmod(0o700)
    result.assert_is("failed", f"cannot read {name}: Permission denied")


@pytest.mark.parametrize(
    "location, words",
    [("/absent/\x1b", "/absent/\\x1b: no such file"), ("", "no path"), ("x://a/b", "not a kind")],
)
def test_a_location_that_names_nothing(fetch, location, words):
    fetch(location).assert_is("failed", words)


def test_many_fetches_into_one_store(fetch, tmp_path):
    files = {f"{n}.c": str(n) for n in range(50)}
    work = write_files(tmp_path / "work", files)
    results = [fetch.finish(process) for process in [fetch.start(work) for _ in range(6)]]
    assert all(result.files == files for result in results)
    assert len(fetch.stored()) == len(files) + 1
    assert not any(path.stat().st_mode & 0o222 for path in fetch.stored())
    assert not fetch.leftovers()


def test_a_store_that_takes_no_more_is_our_failure(fetch, tmp_path):
    work = write_files(tmp_path / "work", {"answer.c": "x" * 5000})
    fetch.prefix = ["/usr/bin/prlimit", "--fsize=1000"]
    fetch(work).assert_is("failed", "cannot store a file in")
    assert fetch.stored() == []


@pytest.mark.slow
def test_memory_at_the_limit_of_entries(fetch, tmp_path):
    work = make_repository(tmp_path / "work", bare=True)
    paths = (f"node_modules/{'p' * 70}{n // 1000}/{n}.js" for n in range(199_000))
    script = "blob\nmark :1\ndata 0\ncommit refs/heads/main\ncommitter S <s> 1 +0000\ndata 0\n"
    script += "".join(f"M 644 :1 {path}\n" for path in paths)
    subprocess.run(
        ["git", "-C", work, "fast-import", "--quiet"], input=script, text=True, check=True
    )
    result = fetch(work)
    assert len(result.entries) == 199_000
    if fetch.is_sanitized():
        pytest.skip("the sanitizers' own memory hides the fetch's")
    assert result.peak_kib < 100 * 1024
