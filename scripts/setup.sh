#!/bin/sh
# Installs what is missing, and says what it runs.
#   setup.sh system [APT-PACKAGE...]    Graphviz, Pango, harfbuzz-subset, fonts, and any packages named
#   setup.sh environment PYTHON FOLDER  a virtual environment
#   setup.sh mermaid FOLDER             Mermaid, for the tests, in that virtual environment
set -eu

APT_PACKAGES="graphviz fontconfig libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-noto-core fonts-noto-cjk"
BREW_PACKAGES="graphviz pango harfbuzz font-noto-sans font-noto-sans-cjk-sc"

has() { command -v "$1" >/dev/null 2>&1; }

run() {
    echo "+ $*"
    "$@"
}

with_apt() {
    missing=""
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q "ok installed" ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    sudo=""
    if [ "$(id -u)" != 0 ]; then
        if ! has sudo; then
            echo "There is no sudo here. Ask an administrator to run: apt-get install$missing" >&2
            return 0
        fi
        sudo=sudo
    fi
    # One unreachable source fails the update, though the others may hold all that is needed.
    run $sudo apt-get update -qq || true
    run $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

with_brew() {
    installed=$(brew list -1)
    missing=""
    for package in "$@"; do
        echo "$installed" | grep -qx "$package" || missing="$missing $package"
    done
    [ -z "$missing" ] || run brew install $missing
}

system() {
    if has apt-get; then
        with_apt $APT_PACKAGES "$@"
    elif has brew; then
        with_brew $BREW_PACKAGES
    else
        echo "Found neither apt nor Homebrew. PDFs need Pango, harfbuzz-subset and the Noto fonts." >&2
    fi
}

environment() {
    if ! "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "gaintree needs Python 3.11 or newer. Name one, as in: make example PYTHON=python3.12" >&2
        exit 2
    fi
    # Debian and Ubuntu ship this part of Python separately.
    if ! "$1" -c 'import ensurepip' 2>/dev/null && has apt-get; then
        with_apt "$("$1" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    run "$1" -m venv "$2"
}

mermaid() {
    [ ! -d "$1/node_modules/mermaid" ] || return 0
    if ! has npm && has apt-get; then
        with_apt npm
    fi
    run npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$1" mermaid@13
}

case "${1-}" in
system | environment | mermaid) "$@" ;;
*) sed -n '2,5s/^# //p' "$0" >&2 && exit 2 ;;
esac
