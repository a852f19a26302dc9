# shellcheck shell=bash
# Building the program, and putting it in a place of its own.

# shellcheck source=common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
. scripts/lib/system.sh
. scripts/lib/native.sh

# prepare gets everything that a go command needs here.
prepare() {
	need_build_packages
	fetch_libraries
	export_go_flags
}

# build leaves build/bin/voice-mcp and build/lib/voice-mcp, which can be moved together.
build() {
	local origin=\$ORIGIN rpath stamp='' stage=build/stage
	[ "$os" = Darwin ] && origin=@loader_path
	rpath=$origin/../lib/voice-mcp
	# A GPU build may keep its CUDA or Vulkan libraries beside it.
	[ -n "${WHISPER_PREFIX:-}" ] && [ "$os" = Linux ] && rpath=$rpath:$whisper_lib
	[ -n "${VERSION:-}" ] && stamp="-X main.version=${VERSION#v}"
	step "Building"
	go build -buildvcs=false -ldflags "-s -r '$rpath' $stamp" -o "$stage/bin/voice-mcp" ./cmd/voice-mcp
	rm -rf "${stage:?}/lib"
	stage_libraries "$stage/bin/voice-mcp" "$stage/lib/voice-mcp"
	place "$stage" build
	if [ -z "$whisper_lib" ]; then
		note "This build has no whisper.cpp, which only a GPU or your own ggml file calls for." \
			"To add it, install micromamba or set WHISPER_PREFIX, then run this again."
	fi
}

# place FROM TO installs the program and its libraries by rename, so that a
# running copy keeps the files that it has open.
place() {
	local from=$1 to=$2 file
	mkdir -p "$to/bin" "$to/lib/voice-mcp"
	for file in "$from"/lib/voice-mcp/* "$from/bin/voice-mcp"; do
		file=${file#"$from"/}
		cp -P "$from/$file" "$to/$file.new"
		[ -L "$to/$file.new" ] || chmod 755 "$to/$file.new"
		mv -f "$to/$file.new" "$to/$file"
	done
	for file in "$to"/lib/voice-mcp/*; do
		[ -e "$from/lib/voice-mcp/${file##*/}" ] || rm -f "$file"
	done
}

# prepare_tests SIZES builds, and gets the models that tests and benchmarks use.
prepare_tests() {
	prepare
	[ "$os" = Darwin ] || need pulseaudio pactl alsa-pulse
	need npm
	build
	export_run_environment
	export VOICE_TEST_BINARY=$root/build/bin/voice-mcp
	step "Checking the models in $VOICE_MODELS_DIR"
	"$VOICE_TEST_BINARY" setup-models --whisper "$1" --piper en_US-ljspeech-medium >&2
}
