# shellcheck shell=bash
# What the checks here share. Each works outside the checkout, and rests on a built build/.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

fail() {
    say "$*"
    exit 1
}

# run_checks [NAME...] runs each function check_NAME, or all of them.
run_checks() {
    local name names=("$@")
    (($#)) || mapfile -t names < <(compgen -A function check_ | sed 's/^check_//')
    for name in "${names[@]}"; do
        say "-- $name, at $SECONDS s"
        "check_$name"
    done
}
