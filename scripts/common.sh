# shellcheck shell=bash
# What the scripts share. Their own output goes to standard error, so that a program's can be piped.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/build/venv
# This only counts for new build directories.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

say() {
    printf '%s\n' "$*" >&2
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        # Ninja's progress would bury the error.
        sed '\|^\[[0-9]*/[0-9]*\] |d' <<<"$output" >&2
        return 1
    }
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# shellcheck source=scripts/apt.sh
source "$root/scripts/apt.sh"

# install_python_packages [LIST VENV] brings a virtual environment up to date with
# scripts/packages/LIST.txt; by default, build/venv with python.txt.
# shellcheck disable=SC2120
install_python_packages() {
    local list=$root/scripts/packages/${1-python}.txt venv=${2-$venv}
    cmp -s "$list" "$venv/installed.txt" && return
    say "Installing into $venv: $(grep '^[^#]' "$list" | paste -sd ' ')"
    python3 -m venv "$venv"
    quietly "$venv/bin/pip" install --no-compile -r "$list"
    # The tests write no bytecode, so each would compile SciPy anew. pip would add the packages' tests.
    quietly "$venv/bin/python" -m compileall -q -x '/tests/|/mypy' "$venv"/lib/python*/site-packages
    cp "$list" "$venv/installed.txt"
}

# build DIRECTORY [CMAKE_OPTION...]
build() {
    local directory=$1
    shift
    [[ -d $directory/CMakeFiles ]] || say "Building in $directory"
    quietly cmake -S "$root" -B "$directory" "$@"
    quietly cmake --build "$directory" --parallel "$(jobs_at_once)"
}

# One build serves the sanitized tests and the fuzzers, as the kernels are slow to instrument.
build_sanitized() {
    build "$root/build/sanitized" -DCMAKE_C_COMPILER=clang -DPULSEPOOL_TESTS=ON \
        -DPULSEPOOL_SANITIZE=address,undefined,fuzzer-no-link -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS="-O1 -g1"
}

jobs_at_once() {
    getconf _NPROCESSORS_ONLN
}

# run_tests DIRECTORY [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$@" --output-on-failure --no-tests=error --parallel "$(jobs_at_once)"
}
