# shellcheck shell=bash
# Installs Debian packages for the scripts beside this file.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/lissom

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here. Run this as root, then try again: $*" >&2
        return 1
    fi
}

# Installs those of the named packages that are missing, saying so first.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed for you. Lissom needs your system's: $*" >&2
        return
    fi
    local package missing=()
    for package; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -x installed >/dev/null || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "These packages are missing, and will be installed with apt-get: ${missing[*]}" >&2
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_cargo() {
    # A shell that is older than its rustup does not have this folder in its path yet.
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null && return
    echo "Lissom needs Rust. Install it from https://rustup.rs, then try again." >&2
    return 1
}

# Outside programs: Khronos's glTF validator and trimesh read what Lissom exports, and gltfpack
# compresses what it reads.
use_outside_readers() {
    [[ -z ${LISSOM_READERS:-} ]] || return 0
    export LISSOM_READERS=$cache/readers
    command -v npm >/dev/null || need_packages nodejs npm
    [[ ! -e $LISSOM_READERS/ready || ! -d $LISSOM_READERS/node_modules/gltfpack ]] || return 0
    need_packages python3-venv
    echo "gltf-validator, gltfpack and trimesh are missing, and will be installed into $LISSOM_READERS" >&2
    mkdir -p "$LISSOM_READERS"
    npm install --silent --prefix "$LISSOM_READERS" gltf-validator@2.0.0-dev.3.10 gltfpack@1.3.0
    python3 -m venv --clear "$LISSOM_READERS/venv"
    "$LISSOM_READERS/venv/bin/pip" install --quiet \
        trimesh==5.2.5 numpy==2.2.6 pillow==11.3.0 fastjsonschema==2.21.2 lxml==6.2.1 networkx==3.6.1
    touch "$LISSOM_READERS/ready"
}

# Lints a Python script, and checks its types.
check_python() {
    local tools=$cache/python-tools
    if [[ ! -x $tools/bin/ruff || ! -x $tools/bin/mypy ]]; then
        need_packages python3-venv
        echo "ruff and mypy are missing, and will be installed into $tools" >&2
        python3 -m venv --clear "$tools"
        "$tools/bin/pip" install --quiet mypy==2.5.0 ruff==0.17.8
    fi
    "$tools/bin/ruff" check --quiet --no-cache "$1"
    "$tools/bin/mypy" --strict --ignore-missing-imports --cache-dir /dev/null "$1"
}

# Points the shaderc crate at a linker script, since Debian's library has another name than the
# crate looks for, and Debian 12's does not link without the static libraries named here.
use_debian_shaderc() {
    [[ -z ${SHADERC_LIB_DIR:-} ]] && command -v dpkg >/dev/null || return 0
    local libraries=-lshaderc
    if dpkg --listfiles glslang-dev | grep -F libOGLCompiler.a >/dev/null; then
        libraries="-lshaderc_combined -lglslang -lMachineIndependent -lGenericCodeGen -lOSDependent"
        libraries+=" -lOGLCompiler -lSPIRV -lSPIRV-Tools-opt -lSPIRV-Tools -lstdc++"
    fi
    export SHADERC_LIB_DIR=$cache/shaderc
    mkdir -p "$SHADERC_LIB_DIR"
    echo "GROUP($libraries)" >"$SHADERC_LIB_DIR/libshaderc_shared.so"
}

# Lets cargo build for x86_64-pc-windows-gnu on Linux.
need_windows_target() {
    need_packages gcc-mingw-w64-x86-64-posix
    [[ ! -d $(rustc --print target-libdir --target x86_64-pc-windows-gnu) ]] || return 0
    echo "Rust's library for Windows is missing, and will be installed with rustup." >&2
    rustup target add x86_64-pc-windows-gnu >&2
}

# Lets cargo build for wasm32-unknown-unknown. Where rustup cannot fetch Rust's library for that
# target, the library is compiled once from conda-forge's copy of its source, into the cache.
need_wasm_target() {
    local target=wasm32-unknown-unknown version
    [[ ! -d $(rustc --print target-libdir --target $target) ]] || return 0
    version=$(rustc --version | cut -d' ' -f2)
    local sysroot=$cache/wasm-sysroot-$version
    if [[ ! -d $sysroot ]]; then
        echo "Rust's library for WebAssembly is missing, and will be installed." >&2
        rustup target add $target >&2 && return
        if ! command -v micromamba >/dev/null; then
            echo "rustup cannot add $target. Add it in your own way, or install micromamba." >&2
            return 1
        fi
        compile_std $target "$version" "$sysroot" >&2
    fi
    export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=--sysroot=$sysroot
}

# compile_std TARGET VERSION SYSROOT
compile_std() {
    local work=$3.partial
    local libraries=$work/sysroot/lib/rustlib/$1/lib
    rm -rf "$work" && mkdir -p "$libraries"
    micromamba create --quiet --yes --prefix "$work/source" -c conda-forge --no-deps "rust-src=$2"
    # With bitcode, so that programs can still use LTO.
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Cembed-bitcode=yes -Zforce-unstable-if-unmarked" \
        cargo build --release --locked --target "$1" --package std --target-dir "$work/target" \
        --manifest-path "$work/source/lib/rustlib/src/rust/library/Cargo.toml"
    cp "$work/target/$1/release/deps/"*.{rlib,rmeta} "$libraries"
    mv "$work/sysroot" "$3"
    rm -rf "$work"
}

# Installs the tools that check, bundle and test the page: those of web/package.json.
need_web_tools() {
    command -v npm >/dev/null || need_packages nodejs npm
    [[ ! web/node_modules/.package-lock.json -nt web/package-lock.json ]] || return 0
    echo "The page's tools are missing, and will be installed into web/node_modules." >&2
    npm ci --silent --prefix web >&2
}
