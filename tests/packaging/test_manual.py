"""The manual's links lead somewhere, its commands parse, and the README's really run."""

import re
import shlex
import subprocess

import pytest
from courses import PARGRADE, SOURCE, environment, pargrade, write_files
from git_servers import make_repository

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


def test_the_readme_links_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links_of(README))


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


def test_the_readmes_first_course(tmp_path):
    script = "".join(re.findall(r"```sh\n(pargrade .*?)```", README.read_text(), re.S))
    # The site is stopped as soon as it says that it is ready.
    ready = r"coproc { exec \1 --listen 127.0.0.1:0; }\nread -r said <&$COPROC\n"
    stop = (
        'pid=$COPROC_PID; kill $pid; wait $pid || true; [[ $said == "listening on "* ]] || exit 1'
    )
    script, servers = re.subn(r"(?m)^(pargrade serve [^#]*)#.*", ready + stop, script)
    assert servers == 1
    solution = (SOURCE / "reference/max-pooling/answer.cpp").read_text()
    repository = make_repository(tmp_path / "repository", {"answer.cpp": solution})
    write_files(tmp_path, {"course/roster.csv": f"id,name,repo\ns1,Sample,{repository}\n"})
    settings = environment()
    settings["PATH"] = f"{PARGRADE.parent}:{settings['PATH']}"
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=settings, check=True)
    assert re.search(
        r"^s1,Sample,(\d+),\1,passed", (tmp_path / "course/grades.csv").read_text(), re.M
    )
    assert (tmp_path / "course/report/index.html").exists() and (tmp_path / "course/kit").exists()
