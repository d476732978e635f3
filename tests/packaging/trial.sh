#!/usr/bin/env bash
# Usage: trial.sh STEP [ARGUMENT...]
# The steps that scripts/try-systems takes inside a clean root, where /srv has the source and the
# tarball. It starts as root; what a user would do is done by the ordinary user `teacher`.
set -euo pipefail
export CCACHE_DIR=/var/cache/ccache CCACHE_UMASK=0 CCACHE_BASEDIR=/tmp CMAKE_C_COMPILER_LAUNCHER=ccache
# More than the 16 that are fetched at once, so that some fetchers take a second one.
over_ssh=20

as_teacher() {
    runuser -u teacher -- env -i HOME=/home/teacher \
        PATH="${prefix:+$prefix/bin:}/usr/local/bin:/usr/bin:/bin" bash "$0" "$@"
}

unpack() {
    mkdir ~/unpacked
    tar -xzf /srv/pargrade.tar.gz -C ~/unpacked --strip-components=1
    # The trial's own tools bring some libraries, which the tarball must not lean on.
    ldd ~/unpacked/bin/pargrade | grep '=>' >~/libraries
    if grep -Ev '=> /home/teacher/|lib(c|m|dl|rt|pthread|resolv)\.so' ~/libraries; then return 1; fi
    test -s ~/unpacked/share/doc/pargrade/licences/libgit2/COPYING
}

# In the places where the autograder's install.sh builds, so that the two share the cache.
build() {
    local scratch
    scratch=$(mktemp -d)
    cp -r /srv/source "$scratch/pargrade"
    cmake -S "$scratch/pargrade" -B "$scratch/build" -G Ninja -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release
    cmake --build "$scratch/build" -- -k 0
    cmake --install "$scratch/build" --prefix ~/.local >/dev/null
    [[ ${1-} != package ]] || cpack --config "$scratch/build/CPackConfig.cmake" -B ~/packages
}

make_course() {
    pargrade --version
    pargrade init ~/course
    cd ~/course
    pargrade doctor
    pargrade new pooling --from max-pooling
    # shellcheck disable=SC2016 # a formula
    printf '\nEach cell is $\\max_i x_i$.\n' >>scaffolds/pooling/README.md
    pargrade verify
}

make_repository() {
    git init -q ~/"$1"
    cp "$2" ~/"$1"/answer.cpp
    git -C ~/"$1" add .
    git -C ~/"$1" -c user.name=Sample -c user.email=sample@example.org commit -qm Work
}

start_sshd() {
    local host_key=ed25519
    mkdir -m 700 ~/.ssh
    ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519
    cp ~/.ssh/id_ed25519.pub ~/.ssh/authorized_keys
    # Debian 11's libssh2 cannot read a key file by itself, and knows only RSA keys of hosts.
    if [[ $(ldd "$(type -P pargrade)") == *libgit2.so.1.1\ * ]]; then
        host_key=rsa
        eval "$(ssh-agent -s)"
        ssh-add
    fi
    ssh-keygen -q -t $host_key -N '' -f ~/.ssh/host
    echo "[127.0.0.1]:2222 $(<~/.ssh/host.pub)" >~/.ssh/known_hosts
    /usr/sbin/sshd -f /dev/null -h ~/.ssh/host -o ListenAddress=127.0.0.1:2222 -o MaxStartups=100 \
        -o PidFile=none -E ~/sshd.log
}

grade_class() {
    local i
    make_repository idle scaffolds/pooling/starter.cpp
    make_repository right reference/pooling/answer.cpp
    printf 'id,name,repo\nidle,Sample,file://%s/idle\n' ~ >roster.csv
    for ((i = 1; i <= over_ssh; i++)); do
        cp -r ~/right ~/right$i
        echo "right$i,Sample,ssh://teacher@127.0.0.1:2222$HOME/right$i" >>roster.csv
    done
    pargrade grade pooling --roster roster.csv
    pargrade report pooling -o pages
    pargrade export pooling | tee grades.csv
    (($(grep -c '^right[0-9]*,Sample,\([0-9.]*\),\1,passed,' grades.csv) == over_ssh))
    grep -q '^idle,Sample,0,' grades.csv
}

# These compile pargrade's own parts with the system's compilers.
try_threads_and_cuda() {
    local path=$PATH
    pargrade init ~/second
    cd ~/second
    pargrade new threads --template openmp
    pargrade verify threads
    pargrade new kernels --template cuda
    if (($(g++ -dumpversion) < 11)); then
        [[ $(pargrade verify kernels) == *"needs g++ 11 or later"* ]]
        path=/opt/pargrade/gcc11/bin:$PATH
    fi
    PATH=$path pargrade verify kernels
}

serve_course() {
    local site asset assets
    read -r _ _ site < <(exec pargrade serve --roster roster.csv --listen 127.0.0.1:0)
    PARGRADE_TOKEN=$(pargrade invite idle --json | sed -n 's/.*"token": *"\([^"]*\)".*/\1/p')
    export PARGRADE_TOKEN
    get() { curl --fail --silent --show-error -H "Authorization: Bearer $PARGRADE_TOKEN" "${site%/}$1"; }
    assets=$(get /tasks/pooling | grep -o '/assets/[^"]*')
    [[ $assets == *codemirror.js* && $assets == *katex.js* ]]
    for asset in $assets /assets/katex/fonts/KaTeX_Main-Regular.woff2; do get "$asset" >/dev/null; done
    pargrade submit pooling reference/pooling/answer.cpp --server "$site"
}

use_as_teacher() {
    try_threads_and_cuda
    make_course
    start_sshd
    grade_class
    serve_course
}

make_autograder() {
    pargrade init ~/course
    pargrade -C ~/course new pooling --from max-pooling
    pargrade -C ~/course autograder pooling -o ~/autograder.zip
}

# What Gradescope does with the zip file, and then with two submissions.
gradescope() {
    as_teacher make_autograder
    mkdir -p /autograder/{source,submission}
    (cd /autograder/source && cmake -E tar xf /home/teacher/autograder.zip)
    bash /autograder/source/setup.sh
    cp /home/teacher/course/reference/pooling/answer.cpp /autograder/submission
    bash /autograder/source/run_autograder
    expect_score 'score == sum(test["max_score"] for test in tests) > 0'
    cp /home/teacher/course/scaffolds/pooling/starter.cpp /autograder/submission/answer.cpp
    bash /autograder/source/run_autograder
    expect_score 'score == 0'
}

expect_score() {
    python3 -c 'import json, sys
result = json.load(sys.stdin)
print(result["score"], result["extra_data"])
assert eval(sys.argv[1], result)' "$1" </autograder/results/results.json
}

set -x
case $1 in
unpack_tarball) as_teacher unpack ;;
build_source) as_teacher build "${@:2}" ;;
# Debian 11's own is too old.
borrow_bubblewrap) tar -xzf /srv/pargrade.tar.gz -C /usr/local/bin --strip-components=3 \
    --wildcards '*/lib/pargrade/bwrap' '*/lib/pargrade/libcap.so*' ;;
use) prefix=$2 as_teacher use_as_teacher ;;
gradescope) prefix=$2 gradescope ;;
*) "$@" ;;
esac
