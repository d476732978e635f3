"""The manual's links lead somewhere, its commands parse, and its first steps really run."""

import json
import re
import shlex
import subprocess
import tarfile

import pytest
from courses import PARGRADE, SOURCE, environment, pargrade, write_files

README = SOURCE / "README.md"
PAGES = [README, *sorted(SOURCE.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    return [link for link in re.findall(r"\]\(([^) ]+)\)", prose) if "://" not in link]


@each_page
def test_links_lead_somewhere(page):
    for link in links_of(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), link


def test_the_index_links_every_page():
    index = SOURCE / "docs/index.md"
    assert {page.name for page in PAGES[1:] if page != index} <= set(links_of(index))


def keys_in(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from keys_in(part)


def test_every_key_of_the_course_files_is_named():
    code = re.findall(r"```.*?```|`[^`\n]*`", "".join(page.read_text() for page in PAGES), re.S)
    schemas = [json.loads(path.read_text()) for path in SOURCE.glob("packaging/schemas/*.json")]
    keys = set(keys_in(schemas))
    assert len(keys) > 100 and not keys - set(re.findall(r"\w+", " ".join(code)))


def calls_in(page):
    """The words of each example, up to where the shell takes over."""
    text = page.read_text().replace("\\\n", "")
    fenced = "".join(re.findall(r"```sh\n(.*?)```", text, re.S))
    indented = "".join(re.findall(r"^    (.*\n)", re.sub(r"```.*?```", "", text, flags=re.S), re.M))
    for line in re.findall(r"^(?:nohup |\w+=\S+ )*pargrade (.*)", fenced + indented, re.M):
        words = shlex.split(re.split(r" (?:2?>|\||&)", line)[0], comments=True)
        if "COMMAND" not in words:
            yield words


def test_every_example_parses(tmp_path):
    calls = [words for page in PAGES for words in calls_in(page)]
    assert len(calls) > 60
    for words in calls:
        # A call that parses gets as far as looking for the course.
        tried = pargrade(*words, "-C", tmp_path / "no-course", cwd=tmp_path)
        assert ("without -C" if words[0] == "init" else "no-course") in tried.errors, words


def follow(script, folder, **settings):
    """Runs a page's commands. Its server gets a free port, and is waited for as a reader would."""
    serve = r"""coproc { exec \1 --listen 127.0.0.1:0; }
        trap "kill $COPROC_PID 2>/dev/null || true; wait" EXIT
        read -r said <&$COPROC; echo "$said"
        """
    script, servers = re.subn(r"(?m)^(pargrade serve [^#&\n]*).*", serve, script)
    assert servers == 1
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=environment(XDG_CONFIG_HOME=folder, **settings),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "listening on " in done.stdout, done.stdout + done.stderr
    return done.stdout


def test_the_readmes_first_course(tmp_path):
    script = "".join(re.findall(r"```sh\n(pargrade .*?)```", README.read_text(), re.S))
    said = follow(script, tmp_path, PATH=f"{PARGRADE.parent}:{environment()['PATH']}")
    assert said.count("/sign-in/") == 2


# What the tutorial's reader does by hand: copying a token, and going on after a failed test.
BY_HAND = {
    "pargrade invite sample-1\n": "token=$(pargrade invite sample-1 | sed -n 's/^ *token *//p')\n",
    "pargrade login\n": 'pargrade login <<<"$token"\n',
    "pargrade test\n": "pargrade test || [[ $? == 1 ]]\n",
}


def test_the_tutorial(tmp_path):
    # It stands in for a release's tarball, which takes minutes to make.
    name = f"pargrade-{pargrade('--version').output.split()[1]}-linux-x86_64"
    link = tarfile.TarInfo(f"{name}/bin")
    link.type, link.linkname = tarfile.SYMTYPE, str(PARGRADE.parent)
    with tarfile.open(tmp_path / f"{name}.tar.gz", "w:gz") as packed:
        packed.addfile(link)
    blocks = re.findall(r"```(\w+)\n(.*?)```", (SOURCE / "docs/tutorial.md").read_text(), re.S)
    write_files(tmp_path, {"course/pi.c": dict(blocks)["c"]})
    script = "".join(text for kind, text in blocks if kind == "sh")
    for typed, scripted in BY_HAND.items():
        assert typed in script
        script = script.replace(typed, scripted)
    said = follow(script, tmp_path)
    assert not [text for kind, text in blocks if kind == "text" and text not in said], said
    assert "\nsample-1,Sample One,15,15,passed," in (tmp_path / "course/grades.csv").read_text()
    assert "failed" not in (tmp_path / "course/serve.log").read_text()
