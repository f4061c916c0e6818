# shellcheck shell=bash
# How the scripts get Debian packages; part of common.sh. They run on people's own machines, so
# nothing here removes a package, and one that would change the sound set-up is only unpacked.
# shellcheck disable=SC2154 # common.sh sets root

speech=$root/build/Front_Center.wav

has_apt() {
    command -v apt-get >/dev/null
}

# packages_in LIST... prints the names in each scripts/packages/LIST.txt.
packages_in() {
    local list
    for list; do grep '^[^#]' "$root/scripts/packages/$list.txt"; done
}

installed_packages() {
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' | awk '$1 == "installed" { print $2 }'
}

# Of the names on standard input, these print those that are installed, and those that are not.
only_installed() {
    grep -Fxf <(installed_packages) || true
}

only_missing() {
    grep -vFxf <(installed_packages) || true
}

# planned Inst|Remv SIMULATION prints, on one line, what `apt-get --simulate` installs or removes.
planned() {
    awk -v action="$1" '$1 == action { print $2 }' <<<"$2" | paste -sd ' '
}

# install_packages LIST... installs what is missing of scripts/packages/LIST.txt.
install_packages() {
    local wanted
    mapfile -t wanted < <(packages_in "$@")
    if has_apt; then
        install_missing "${wanted[@]}"
    else
        say "This needs your system's equivalents of these Debian packages: ${wanted[*]}"
    fi
}

# install_missing PACKAGE...
install_missing() {
    local missing simulation removals options=(--no-install-recommends --no-auto-remove)
    mapfile -t missing < <(printf '%s\n' "$@" | only_missing)
    ((${#missing[@]})) || return 0
    # PortAudio's headers need JACK's. Left to choose, apt takes JACK 2's, which displace JACK 1.
    if [[ " ${missing[*]} " == *" portaudio19-dev "* && $(only_installed <<<libjack0) ]]; then
        missing+=(libjack-dev)
    fi

    say "Installing with apt-get: ${missing[*]}"
    # One unreachable source fails the update, but need not fail the install.
    quietly as_root apt-get update || true
    # If this fails, so does the install, which says why.
    if simulation=$(apt-get --simulate install "${options[@]}" "${missing[@]}" 2>/dev/null); then
        say "With their dependencies, that installs or upgrades: $(planned Inst "$simulation")"
    fi
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-remove "${options[@]}" "${missing[@]}" && return

    removals=$(planned Remv "$simulation")
    if [[ $removals ]]; then
        say "Nothing was installed, because apt would have to remove: $removals"
        say "These scripts never remove a package. Settle the conflict with apt, or use a container."
    fi
    return 1
}

# private_apt DIRECTORY fetches package lists into it, for `apt-get -c "$apt_config"`, without root.
private_apt() {
    mkdir -p "$1/lists/partial"
    # The hooks of an update look after the system's caches, which are not ours to touch.
    cat >"$1/apt.conf" <<CONF
Dir::State::Lists "$1/lists";
Dir::Cache "$1";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Cache::srcpkgcache "srcpkgcache.bin";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF
    apt_config=$1/apt.conf
    quietly apt-get -c "$apt_config" update || true
}

# Moves a subshell into a directory that goes when it ends, and readies apt to download there.
begin_download() {
    downloads=$(mktemp -d)
    trap 'rm -rf "$downloads"' EXIT
    cd "$downloads" || exit
    private_apt "$downloads/apt"
}

# unpack_packages LIST unpacks scripts/packages/LIST.txt into build/LIST, with any dependencies that
# the system lacks. It needs no root, and runs none of the packages' own scripts.
unpack_packages() (
    local list=$root/scripts/packages/$1.txt directory=$root/build/$1 wanted simulation package
    mapfile -t wanted < <(packages_in "$1")
    if ! has_apt; then
        say "This needs your system's equivalents of these Debian packages: ${wanted[*]}"
        return
    fi
    # Tests that run side by side may both get here.
    mkdir -p "$root/build"
    exec 9>"$directory.lock"
    flock 9
    cmp -s "$list" "$directory/unpacked.txt" &&
        [[ -z $(only_missing <"$directory/borrowed.txt") ]] && return

    begin_download
    simulation=$(apt-get -c "$apt_config" --simulate install --no-install-recommends "${wanted[@]}")
    mapfile -t wanted < <(xargs -n 1 <<<"${wanted[*]} $(planned Inst "$simulation")" | sort -u)
    say "Unpacking into $directory, not installing: ${wanted[*]}"
    quietly apt-get -c "$apt_config" download "${wanted[@]}"
    rm -rf "$directory"
    for package in *.deb; do dpkg-deb --extract "$package" "$directory"; done
    # The dependencies that the system supplies. If one of them goes, we unpack again.
    for package in *.deb; do dpkg-deb --field "$package" Depends; done | tr ',|' '\n' |
        awk '{ print $1 }' | grep -vFxf <(printf '%s\n' "${wanted[@]}") | sort -u |
        only_installed >"$directory/borrowed.txt"
    cp "$list" "$directory/unpacked.txt"
)

# Puts a recording from alsa-utils at $speech. Installing that package would also bring a service
# that sets the mixer at every boot.
fetch_speech() (
    local original=/usr/share/sounds/alsa/Front_Center.wav
    [[ -r $speech ]] && return
    mkdir -p "$root/build"
    if [[ -r $original ]]; then
        cp "$original" "$speech"
    elif has_apt; then
        say "Unpacking $speech from alsa-utils, without installing that"
        begin_download
        quietly apt-get -c "$apt_config" download alsa-utils
        dpkg-deb --extract alsa-utils_*.deb .
        mv ".$original" "$speech"
    else
        say "This needs a recording of speech at $speech, such as the one in alsa-utils."
        return 1
    fi
)
