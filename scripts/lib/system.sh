# shellcheck shell=bash
# The system's own packages: which are needed, and how to get them.

# is_present NEED tests for the thing itself, however it was installed.
is_present() {
	case $1 in
	compiler) have "${CC:-cc}" && have "${CXX:-c++}" ;;
	pkg-config) have pkg-config ;;
	portaudio) pkg-config --exists portaudio-2.0 2>/dev/null ;;
	speexdsp | sndfile) pkg-config --exists "$1" 2>/dev/null ;;
	alsa-pulse) [ -n "$(find /usr/lib /usr/lib64 -maxdepth 3 -name libasound_module_pcm_pulse.so 2>/dev/null)" ] ;;
	chromium) have chromium || have chromium-browser || have google-chrome ;;
	pip) python3 -m pip --version >/dev/null 2>&1 ;;
	onnxruntime | whisper-cpp) brew list --formula "$1" >/dev/null 2>&1 ;;
	*) have "$1" ;;
	esac
}

# package_for MANAGER NEED prints the packages that provide it.
package_for() {
	case $1:$2 in
	apt-get:compiler) echo g++ ;;
	pacman:compiler) echo gcc ;;
	*:compiler) echo gcc-c++ ;;
	dnf:pkg-config | zypper:pkg-config) echo pkgconf-pkg-config ;;
	pacman:pkg-config | brew:pkg-config) echo pkgconf ;;
	apt-get:portaudio) echo portaudio19-dev ;;
	apt-get:speexdsp) echo libspeexdsp-dev ;;
	apt-get:sndfile) echo libsndfile1-dev ;;
	dnf:sndfile | zypper:sndfile) echo libsndfile-devel ;;
	*:sndfile) echo libsndfile ;;
	dnf:portaudio | zypper:portaudio | dnf:speexdsp | zypper:speexdsp) echo "$2-devel" ;;
	apt-get:alsa-pulse) echo libasound2-plugins ;;
	dnf:alsa-pulse) echo alsa-plugins-pulseaudio ;;
	zypper:alsa-pulse) echo alsa-plugins-pulse ;;
	pacman:alsa-pulse) echo alsa-plugins ;;
	pacman:pactl) echo libpulse ;;
	*:pactl) echo pulseaudio-utils ;;
	pacman:pip) echo python-pip ;;
	brew:pip) echo python ;;
	*:pip) echo python3-pip ;;
	brew:npm) echo node ;;
	*) echo "$2" ;;
	esac
}

package_manager() {
	local manager candidates="apt-get dnf pacman zypper"
	[ "$os" = Darwin ] && candidates=brew
	for manager in $candidates; do
		have "$manager" && echo "$manager" && return
	done
	return 1
}

# as_root asks for a password only where someone is there to type it.
as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif ! have sudo; then
		return 1
	elif [ -t 0 ] && [ -t 2 ]; then
		sudo "$@"
	else
		sudo -n "$@"
	fi
}

install_packages() {
	local manager=$1
	shift
	case $manager in
	brew) brew install "$@" ;;
	dnf) as_root dnf install -y "$@" ;;
	pacman) as_root pacman -S --needed --noconfirm "$@" ;;
	zypper) as_root zypper --non-interactive install "$@" ;;
	apt-get)
		as_root apt-get update -qq || true # one dead source should not stop the others
		# Without --no-remove, the tests' pulseaudio could push out a desktop's PipeWire.
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-remove --no-install-recommends \
			-o DPkg::Lock::Timeout=120 -o Dpkg::Use-Pty=0 "$@" >/dev/null
		;;
	esac
}

# need NEED... installs what is lacking, or stops with the command that would.
need() {
	local each manager remedy missing=() packages=()
	for each in "$@"; do
		is_present "$each" || missing+=("$each")
	done
	[ ${#missing[@]} = 0 ] && return
	if ! manager=$(package_manager); then
		[ "$os" = Darwin ] && die "missing: ${missing[*]}" "Install Homebrew (brew.sh), then run this again."
		die "missing: ${missing[*]}" "Install them, with their headers, by your system's package manager, then run this again."
	fi
	for each in "${missing[@]}"; do
		packages+=("$(package_for "$manager" "$each")")
	done
	case $manager in
	brew) remedy="brew install ${packages[*]}" ;;
	pacman) remedy="sudo pacman -S ${packages[*]}" ;;
	*) remedy="sudo $manager install ${packages[*]}" ;;
	esac
	step "Installing system packages: ${packages[*]}"
	install_packages "$manager" "${packages[@]}" >&2 ||
		die "could not install ${packages[*]}" "Run this, then try again:" "  $remedy"
	for each in "${missing[@]}"; do
		is_present "$each" || die "$each is still not found after '$remedy'" "Check PATH and PKG_CONFIG_PATH."
	done
}

need_go() {
	local wanted output
	wanted=$(sed -n 's/^go //p' go.mod)
	have go || die "Go is not on the PATH" "Install Go $wanted or newer (go.dev/dl, or 'brew install go'), then run this again."
	output=$(go list -m 2>&1) || die "this Go cannot build the module: $output" "Install Go $wanted or newer (go.dev/dl), then run this again."
}

need_build_packages() {
	case $os in
	Linux) ;;
	Darwin) xcode-select -p >/dev/null 2>&1 || die "the C compiler is missing" "Run 'xcode-select --install', then run this again." ;;
	*) die "$os is not supported" "On Windows, use WSL." ;;
	esac
	need_go
	local needs=(compiler pkg-config portaudio speexdsp sndfile espeak-ng)
	# WSL has no sound card, only a PulseAudio server.
	[ -n "${WSL_DISTRO_NAME:-}" ] && needs+=(alsa-pulse)
	need "${needs[@]}"
}
