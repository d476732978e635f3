#!/usr/bin/env bash
# Usage: class-script.sh COMPILER HEAD ANSWER_NAME FOOT RUNS SCRATCH REPOSITORY
# What instructors use in place of a grader, for one hand-in: clone, cat, compile, run, diff.
# RUNS has a line for each run: TEST|RANKS|TIMEOUT|COMMAND|INPUT_FILE|OUTPUT_FILE|EXPECTED_FILE.
# Prints "STUDENT TEST RANKS pass" or "... fail" for each.
set -eu
head=$2 answer=$3 foot=$4 runs=$5 repository=$7
read -ra compiler <<<"$1"
student=${repository##*/}
# Concurrent launchers race to create their session folder unless each has its own.
export TMPDIR=$6/$student
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
ulimit -c 0

git clone -q "$repository" "$TMPDIR"
cd "$TMPDIR"
cat "$head" "$answer" "$foot" >"whole-$answer"
"${compiler[@]}" -O2 "whole-$answer" -o program -lm 2>build.log || true

while IFS='|' read -r test ranks seconds command input output expected; do
    read -ra words <<<"$command"
    rm -f "$output"
    outcome=fail
    [[ -x program ]] &&
        timeout -k 2 "$seconds" "${words[@]}" <"$input" >stdout 2>stderr &&
        diff -wB "$output" "$expected" >differences 2>&1 && outcome=pass
    echo "$student $test $ranks $outcome"
done <"$runs"
