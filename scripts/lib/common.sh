# shellcheck shell=bash
# What every script starts with. The scripts keep to bash 3.2, which macOS ships.

set -euo pipefail

started_in=$PWD
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$root"
os=$(uname -s)
export HOME=${HOME:-$(unset HOME && echo ~)}

step() { printf '==> %s\n' "$*" >&2; }
note() { printf '%s\n' "$@" >&2; }
die() { printf 'error: %s\n' "$1" >&2; shift; note "$@"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# absolute resolves a path as the user typed it. Some shells leave the ~ in PREFIX=~/x.
absolute() {
	case $1 in
	/*) printf '%s\n' "$1" ;;
	\~ | \~/*) printf '%s\n' "$HOME${1#\~}" ;;
	*) printf '%s\n' "$started_in/$1" ;;
	esac
}

# quoted prints a word so that it can be pasted into a shell.
quoted() { printf '%q' "$1"; }

# install_prefix prints the folder that gets bin/ and lib/.
install_prefix() {
	if [ -n "${PREFIX:-}" ]; then
		absolute "${PREFIX%/}/" | sed 's|/*$||'
	elif [ "$(id -u)" = 0 ]; then
		echo /usr/local
	else
		echo "$HOME/.local"
	fi
}

# Downloads outlive the checkout, so that a fresh clone builds quickly.
cache=$(absolute "${BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/voice-mcp-build}")

# cached FOLDER COMMAND... fills FOLDER once, by calling COMMAND with a scratch
# path that is renamed only on success.
cached() {
	local folder=$1 scratch=$1.$$
	shift
	[ -d "$folder" ] && return
	mkdir -p "$(dirname "$folder")"
	rm -rf "$scratch"
	"$@" "$scratch"
	if [ -d "$folder" ]; then rm -rf "$scratch"; else mv "$scratch" "$folder"; fi
}

# conda_program prints the first of micromamba, mamba and conda that is here.
conda_program() {
	local program
	for program in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
		if [ -n "$program" ] && have "$program"; then
			echo "$program"
			return
		fi
	done
	return 1
}

# conda_create FOLDER PACKAGE... makes an environment from conda-forge alone.
conda_create() {
	local folder=$1 output
	shift
	if ! output=$("$(conda_program)" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" 2>&1 </dev/null); then
		note "$output"
		rm -rf "$folder"
		return 1
	fi
}

sha256() {
	if have sha256sum; then sha256sum <"$1"; else shasum -a 256 <"$1"; fi | cut -d' ' -f1
}
