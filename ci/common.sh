# What the scripts in this folder share. Everything here talks on standard error only.
# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this file use the variables

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's own, since that is the one that sees Debian's python3-* packages.
python=/usr/bin/python3
export PYTHONDONTWRITEBYTECODE=1

build_packages=(gcc libc6-dev make autoconf automake pkg-config opencl-c-headers libcjson-dev
    libyaml-dev ocl-icd-libopencl1)
driver_packages=(pocl-opencl-icd mesa-opencl-icd oclgrind)
if [[ $(uname -m) == x86_64 ]]; then
    driver_packages+=(intel-opencl-icd)
fi

say() {
    echo "${0##*/}: $*" >&2
}

source_version() {
    sed -n 's/^AC_INIT(.*\[\(.*\)\])$/\1/p' "$root/configure.ac"
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Shows what the command wrote only if it fails. It does so without `||`, which would turn errexit
# off inside a function.
quietly() {
    local output status
    set +e
    output=$(set -e; "$@" 2>&1)
    status=$?
    set -e
    ((status == 0)) || echo "$output" >&2
    return $status
}

is_installed() {
    dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'
}

# Installs those of the packages that are missing. Without apt it names them all and goes on,
# since they may be there under other names.
need_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        say "there is no apt here; you need what Debian calls: $*"
        return
    fi
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    quietly as_root apt-get update -qq
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null
}

# need_conda_program PROGRAM PACKAGE: for what Debian lacks. It goes on without it, if it must.
need_conda_program() {
    local prefix=$root/build/tools/$2
    PATH=$PATH:$prefix/bin
    if ! command -v "$1" >/dev/null && command -v micromamba >/dev/null; then
        say "installing $2 from conda-forge"
        micromamba create -q -y -p "$prefix" -c conda-forge "$2" >&2 ||
            say "that failed; going on without it"
    fi
}

# run_tests NAME [PYTEST-ARGUMENT]...: tests the program in build/NAME.
run_tests() {
    (cd "$root" && CLREPORT_BUILD=$root/build/$1 "$python" -m pytest -c tests/pytest.ini "${@:2}")
}

# build NAME TARGET [CONFIGURE-OPTION]...: makes TARGET in build/NAME.
build() {
    local folder=$root/build/$1 target=$2
    shift 2
    # For check, only build the test programs: the callers run them.
    local make_options=()
    [[ $target != check ]] || make_options=(TESTS=)
    {
        [[ -x $root/configure ]] || quietly autoreconf -i "$root"
        # Autotools cannot build in a folder while the source tree itself is configured.
        if [[ -f $root/config.status ]]; then
            say "removing the build in the source tree, which is in the way"
            make -s -C "$root" distclean
        fi
        mkdir -p "$folder"
        [[ -f $folder/Makefile ]] || (cd "$folder" && ../../configure --quiet "$@")
        make -s -C "$folder" -j "$(nproc)" "$target" "${make_options[@]}" |
            sed -E '/^  (CC|CCLD|AR|GEN) |^(===|# [A-Z]+: +0$|Testsuite)|^ +[^ ]*(install -c|mkdir -p) /d'
    } >&2
}
