# shellcheck shell=bash
# What the other scripts need of the machine. They source this file.

# Without it, Mesa's search for a display prints errors on a machine that has none.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Please install your system's equivalent of: $*" >&2
        return 1
    fi
    local as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Installs the packages after the first argument, unless there is a command of that name.
require_command() {
    command -v "$1" >/dev/null || install_packages "${@:2}"
}

require_packages() {
    dpkg -s "$@" >/dev/null 2>&1 || install_packages "$@" >/dev/null
}

require_opengl() {
    require_packages libegl1 libegl-mesa0 libgl1-mesa-dri
}

# Debian 12's lavapipe is too old to stand under Direct3D 12, and several times slower.
use_recent_lavapipe() {
    local folder="$PWD/target/lavapipe"
    require_packages libvulkan1
    [ -d "$folder/share/vulkan" ] || micromamba create -q -y -p "$folder" -c conda-forge 'mesa-lavapipe>=26'
    export VK_ICD_FILENAMES="$folder/share/vulkan/icd.d/lvp_icd.x86_64.json"
}

# Without a GPU, Debian's lavapipe would take several times as long.
prefer_recent_lavapipe() {
    if [[ -z "${VK_ICD_FILENAMES:-}" && ! -e /dev/dri && ! -e /dev/nvidiactl ]] && command -v micromamba >/dev/null; then
        use_recent_lavapipe
    fi
}

# Switches to exactly this version of Rust.
use_rust() {
    if [[ "$(rustc --version)" == "rustc $1 "* ]]; then
        return
    elif rustup toolchain install "$1" --profile minimal >/dev/null 2>&1; then
        export RUSTUP_TOOLCHAIN=$1
    else
        use_conda_rust "$1"
    fi
}

# Lets cargo build for the targets after the first argument. Where rustup cannot add them, that
# version of Rust is taken from conda-forge.
require_targets() {
    local version=$1 target packages=()
    shift
    if rustup target add "$@" >/dev/null 2>&1; then
        return
    fi
    for target in "$@"; do
        packages+=("rust-std-$target=$version")
    done
    use_conda_rust "$version" "${packages[@]}"
}

use_conda_rust() {
    local folder="$PWD/target/rust-$1-$#"
    [ -x "$folder/bin/cargo" ] || micromamba create -q -y -p "$folder" -c conda-forge "rust=$1" "${@:2}"
    export PATH="$folder/bin:$PATH"
}

# Makes sure that Rust can link, and that wgpu finds an adapter. The arguments are cargo's.
require_adapter() {
    if ! command -v cargo >/dev/null; then
        echo "Rust is not installed: see https://rustup.rs" >&2
        return 1
    fi
    if [ "$(uname)" = Linux ] && ! command -v cc >/dev/null; then
        echo "Rust needs a C linker: installing gcc."
        install_packages gcc libc6-dev
    fi
    cargo build --example embed "$@"
    if [[ "$(cargo run --quiet --example embed "$@" 2>&1)" == *NoAdapter* ]]; then
        echo "No GPU adapter was found: installing lavapipe, Mesa's software Vulkan driver."
        install_packages mesa-vulkan-drivers libvulkan1
    fi
}
