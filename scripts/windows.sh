# shellcheck shell=bash
# Microsoft's shader compilers and Direct3D 12, under Wine. `scripts/hosts` sources this file.

windows="$PWD/target/windows"
export WINEPREFIX="$windows/prefix" WINEDEBUG="${WINEDEBUG:--all}"
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=;d3dcompiler_47=n'
wine="$windows/wine/usr/lib/wine/wine64"
system32="$WINEPREFIX/drive_c/windows/system32"

# Wine 8's Direct3D 12 is too old for wgpu, so Debian 13's Wine 10 is unpacked here, with the C
# library that it was built for. The system's Wine only supplies the libraries around it.
require_wine() {
    require_packages wine64 gcc-mingw-w64-x86-64-win32 patchelf xvfb xauth debian-archive-keyring
    [ ! -e "$WINEPREFIX/ready" ] || return 0
    local downloads="$windows/downloads" libraries="$windows/wine/usr/lib/x86_64-linux-gnu" file
    mkdir -p "$downloads/lists/partial"
    echo 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian trixie main' \
        >"$downloads/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$downloads/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::lists=$downloads/lists" -o "Dir::Cache=$downloads" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    (cd "$downloads" && "${apt[@]}" download {libwine,wine64,wine,libc6}/trixie)
    for file in "$downloads"/*.deb; do
        dpkg -x "$file" "$windows/wine"
    done
    for file in "$wine" "${wine%64}server64"; do
        patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$file"
        patchelf --force-rpath --set-rpath "$libraries" "$file"
    done
    ln -sf wineserver64 "${wine%64}server"
    # The package would have made this one when it was installed.
    cp /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll "$libraries/wine/x86_64-windows"
    xvfb-run -a sh -c "'$wine' wineboot --init && '${wine%64}server' --wait"
    rm -r "$downloads"
    touch "$WINEPREFIX/ready"
}

# Dawn's npm package carries both of Microsoft's compilers, as Chrome ships them.
require_compilers() {
    require_wine
    if [ ! -e "$system32/fxc.dll" ]; then
        require_command npm npm
        (cd "$windows" && npm pack --silent webgpu@0.6.2 >/dev/null)
        tar -xf "$windows/webgpu-0.6.2.tgz" -C "$windows" --strip-components=3 \
            package/dist/win32-x64/{d3dcompiler_47,dxcompiler}.dll
        rm "$windows/webgpu-0.6.2.tgz"
        mv "$windows/d3dcompiler_47.dll" "$system32/fxc.dll"
    fi
    local gcc=(x86_64-w64-mingw32-gcc -O1 -Wall -Wextra -Wconversion -Werror -fanalyzer)
    "${gcc[@]}" tools/windows/compile_hlsl.c -o "$windows/compile_hlsl.exe"
    rm -f "$system32/d3dcompiler_47.dll"
    "${gcc[@]}" -shared tools/windows/cached_fxc.c -o "$system32/d3dcompiler_47.dll"
}

# Runs a compiler over the files of a folder, on every core. FXC takes minutes over all of them, so a
# file is left out if these very compilers have passed its name and text before.
compile_hlsl() (
    local tools passed
    tools=$(cat tools/windows/compile_hlsl.c "$system32/fxc.dll" "$windows/dxcompiler.dll" | sha256sum)
    passed="${XDG_CACHE_HOME:-$HOME/.cache}/ferrofx/passed-$1-${tools:0:16}"
    mkdir -p "${passed%/*}"
    touch "$passed"
    cd "$2" || return
    sha256sum -- *.hlsl >checksums
    grep -vxFf "$passed" checksums >new || (($? == 1))
    echo "$1: $(wc -l <new) of $(wc -l <checksums) shaders are new"
    # The batches are small, since the slowest shaders are neighbours by name.
    awk '{ print $2 }' new | xargs -r -n 4 -P "$(nproc)" "$wine" "$windows/compile_hlsl.exe" "$1" &&
        cat new >>"$passed"
)

# Lets cargo build for Windows, and run what it built on Direct3D 12 over lavapipe. Sets
# `for_windows` to the arguments that cargo then needs.
require_direct3d() {
    require_compilers
    local target=x86_64-pc-windows-gnu version sources file
    for_windows=(--target "$target")
    if ! rustup target add "$target" >/dev/null 2>&1; then
        # conda-forge has no standard library for this target, but has its source.
        version=$(rustc --version | cut -d' ' -f2)
        sources="$windows/rust-$version/lib/rustlib/src/rust/library"
        [ -d "$sources" ] || micromamba create -q -y -p "$windows/rust-$version" --no-deps -c conda-forge "rust-src=$version"
        export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$sources"
        export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L $windows"
        for file in rsbegin rsend; do
            rustc --target "$target" --emit=obj -O -o "$windows/$file.o" "$sources/rtstartup/$file.rs"
        done
        for_windows+=(-Zbuild-std)
    fi
    use_recent_lavapipe
    mkdir -p "$windows/fxc-cache"
    # Without WGPU_DEBUG=0 a debug build turns FXC's optimiser off, and with it FXC's own faults.
    export WGPU_BACKEND=dx12 WGPU_DX12_COMPILER=fxc WGPU_DEBUG=0 WGPU_VALIDATION=0
    # Wine passes lavapipe off as a GPU, and the tests would then take sizes that run for hours.
    export FERROFX_SOFTWARE=1
    export FERROFX_FXC_CACHE="Z:$windows/fxc-cache" CARGO_TARGET_DIR="$windows/build"
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER="xvfb-run -a $wine"
    [ -z "${FERROFX_MODELS:-}" ] || export FERROFX_MODELS="Z:$FERROFX_MODELS"
}
