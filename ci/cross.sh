# What ci/portable and ci/ports share: building for other systems. Tools that Debian lacks, sources
# and other machines' packages all go in build/cross, and none of them is installed.
# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this file use the variables
# shellcheck source=ci/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cross=$root/build/cross
cross_packages=("${build_packages[@]}" dpkg-dev qemu-user python3-pytest python3-pytest-xdist
    python3-jsonschema python3-yaml)
export ZIG_GLOBAL_CACHE_DIR=$cross/zig-cache ZIG_LOCAL_CACHE_DIR=$cross/zig-cache
PATH=$PATH:$cross/zig/bin

# once NAME COMMAND...: has the command make build/cross/NAME, unless it did so before.
once() {
    local folder=$cross/$1
    [[ ! -e $folder/.whole ]] || return 0
    rm -rf "$folder"
    mkdir -p "$cross"
    quietly "${@:2}" "$folder"
    touch "$folder/.whole"
}

from_conda_forge() {
    command -v micromamba >/dev/null || {
        say "${*:1:$#-1} must come from conda-forge, and that needs micromamba on the PATH"
        return 1
    }
    micromamba create -y -p "${!#}" -c conda-forge --override-channels "${@:1:$#-1}"
}

need_zig() {
    once zig from_conda_forge zig=0.15.2
}

# private_apt ARCHITECTURE TYPE ARGUMENT...: apt-get with this machine's mirrors and a state of its
# own, in which nothing is installed. TYPE is deb or deb-src.
private_apt() {
    local state=$cross/apt/$1-$2 list
    local apt=(apt-get -y -o Dir::State="$state" -o Dir::State::status="$state/status"
        -o Dir::Cache="$state" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$state"
        -o APT::Architecture="$1" -o APT::Architectures="$1")
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -f $list ]] || sed -E "s/^(Types: )?deb( deb-src)?( |$)/\1$2\3/" "$list" >"$state/${list##*/}"
    done
    "${apt[@]}" update
    "${apt[@]}" "${@:3}"
}

# debian_root ARCHITECTURE PACKAGE... FOLDER: unpacks the packages with all they need, for qemu -L.
debian_root() {
    local folder=${!#} package link
    private_apt "$1" deb install --download-only --no-install-recommends "${@:2:$#-2}"
    for package in "$cross/apt/$1-deb/archives"/*.deb; do
        dpkg --extract "$package" "$folder"
    done
    rm -r "$cross/apt/$1-deb"
    while read -r link; do
        ln -sfnr "$folder$(readlink "$link")" "$link"
    done < <(find "$folder" -type l -lname '/*')
}

library_sources() {
    mkdir -p "$1/include"
    (cd "$1" && private_apt "$(dpkg --print-architecture)" deb-src source cjson libyaml)
    mv "$1"/cjson-*/ "$1/cjson"
    mv "$1"/libyaml-*/ "$1/libyaml"
    cp -r "$1/cjson/cJSON.h" "$1/libyaml/include/yaml.h" /usr/include/CL "$1/include"
}

# Debian has no static cJSON, and neither library for most of these systems.
static_libraries() {
    local sources=$cross/sources
    mkdir "$1"
    # libyaml only hands its version to whoever asks, and clreport never does.
    # shellcheck disable=SC2086 # each is a command line
    (cd "$1" && $CC $CFLAGS -w -c -I "$sources/include" -DYAML_VERSION_{MAJOR,MINOR,PATCH}=0 \
        -DYAML_VERSION_STRING='""' -DCJSON_HIDE_SYMBOLS -DYAML_DECLARE_STATIC \
        "$sources/cjson/cJSON.c" "$sources"/libyaml/src/*.c && $AR rcs libraries.a ./*.o)
}

# cross_build NAME TRIPLET TARGET [CONFIGURE-OPTION]...: makes TARGET in build/NAME, strictly and
# with both libraries linked in. CC, CFLAGS and AR say with what.
cross_build() {
    once sources library_sources
    once "libraries-$1" static_libraries
    RANLIB="$AR s" STRIP=: build "$1" "$3" --host="$2" --build="$(gcc -dumpmachine)" --enable-strict \
        CC="$CC" CFLAGS="$CFLAGS" AR="$AR" PKG_CONFIG=false \
        CPPFLAGS="-isystem $cross/sources/include" CJSON_CFLAGS=-DCJSON_HIDE_SYMBOLS \
        YAML_CFLAGS=-DYAML_DECLARE_STATIC CJSON_LIBS="$cross/libraries-$1/libraries.a" \
        YAML_LIBS=-lm "${@:4}"
}
