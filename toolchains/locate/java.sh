#!/usr/bin/env bash
# Usage: java.sh [spark|hadoop]
# Describes a JDK, and the jars of Spark or of the Hadoop client that comes with it.
set -euo pipefail
shopt -s nullglob
# shellcheck source=toolchains/locate/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

home_of() { dirname "$(dirname "$(realpath "$1")")"; }

describe_jdk() {
    local javac home folder
    for javac; do
        [[ -x $javac ]] || continue
        home=$(home_of "$javac")
        [[ -f $home/release ]] || continue
        echo "program $home/bin/javac"
        # A JDK from conda-forge loads libraries from around it, and a distribution's reads /etc.
        if [[ $home == */lib/jvm && -d ${home%/lib/jvm}/conda-meta ]]; then
            echo "mount ${home%/lib/jvm}"
        fi
        for folder in /etc/java*; do echo "mount $folder"; done
        echo "version $(tr '\n' ' ' <"$home/release")"
        return
    done
    missing "no JDK is installed"
}

jar_folders() {
    local program
    printf '%s\n' "$frameworks"/spark/lib/python3*/site-packages/pyspark/jars
    [[ -z ${SPARK_HOME:-} ]] || echo "$SPARK_HOME/jars"
    candidates spark-submit | while read -r program; do
        printf '%s\n' "$(home_of "$program")"/{jars,lib/python3*/site-packages/pyspark/jars}
    done
}

describe_jars() {
    local folder jars
    while read -r folder; do
        jars=("$folder"/hadoop-client-{api,runtime}-*.jar)
        ((${#jars[@]} == 2)) || continue
        folder=$(realpath "$folder")
        jars=("$folder"/hadoop-client-{api,runtime}-*.jar)
        echo "mount $folder"
        echo "version $(cd "$folder" && echo ./*.jar)"
        if [[ $1 == spark ]]; then
            echo "class_path $folder/*"
        else
            printf 'class_path %s\n' "${jars[@]}" \
                "$folder"/{slf4j-api,jcl-over-slf4j,log4j-{api,core,1.2-api,slf4j*impl}}-*.jar
        fi
        return
    done < <(jar_folders)
    missing "${1^} is not installed in $frameworks, in SPARK_HOME or on PATH"
}

compilers=()
if (($#)); then
    need_frameworks "${1^}"
    describe_jars "$1"
    compilers=("$frameworks/spark/bin/javac")
fi
[[ -z ${JAVA_HOME:-} ]] || compilers+=("$JAVA_HOME/bin/javac")
mapfile -t -O "${#compilers[@]}" compilers < <(candidates javac)
describe_jdk "${compilers[@]}"
