# shellcheck shell=bash
# ONNX Runtime and whisper.cpp: where they come from, and how Go links to them.
#
# fetch_libraries sets:
#   libraries     conda, wheel or brew
#   native        the folder that they were fetched into
#   onnxruntime   the path of that library
#   whisper_lib, whisper_include   empty for a build without whisper.cpp

onnxruntime_version=1.24.2
whisper_version=1.8.3
if [ "$os" = Darwin ]; then so=dylib; else so=so; fi

fetch_libraries() {
	libraries=${LIBRARIES:-$(default_libraries)}
	whisper_lib='' whisper_include=''
	case $libraries in
	conda)
		native=$cache/conda-onnxruntime-$onnxruntime_version-whisper-$whisper_version
		cached "$native" fetch_from_conda
		onnxruntime=$native/lib/libonnxruntime.$so
		whisper_lib=$native/lib whisper_include=$native/include
		;;
	wheel)
		native=$cache/wheel-onnxruntime-$onnxruntime_version
		cached "$native" fetch_from_wheel
		onnxruntime=$native/lib/libonnxruntime.$so
		;;
	brew)
		have brew || die "Homebrew is missing" "Install it (brew.sh), then run this again."
		need onnxruntime whisper-cpp
		native=$(brew --prefix) # holds ggml too, which is a formula of its own
		onnxruntime=$native/opt/onnxruntime/lib/libonnxruntime.$so
		whisper_lib=$native/lib whisper_include=$native/include
		;;
	*) die "LIBRARIES=$libraries is unknown" "Choose conda, wheel or brew." ;;
	esac
	[ -f "$onnxruntime" ] || die "$onnxruntime is missing" "Delete $cache, or reinstall Homebrew's onnxruntime, then run this again."
	if [ -n "${WHISPER_PREFIX:-}" ]; then use_own_whisper "$(absolute "$WHISPER_PREFIX")"; fi
}

default_libraries() {
	if [ "$os" = Darwin ]; then echo brew; else relocatable_libraries; fi
}

relocatable_libraries() {
	if conda_program >/dev/null; then echo conda; else echo wheel; fi
}

fetch_from_conda() {
	local folder=$1 whisper=whisper.cpp=$whisper_version record package
	conda_program >/dev/null || die "LIBRARIES=conda needs micromamba, mamba or conda on the PATH" "Install one, or use LIBRARIES=wheel."
	# The other builds for this platform bring SDL or CUDA with them.
	[ "$os-$(uname -m)" = Linux-x86_64 ] && whisper=$whisper=hb31f3d0_0
	step "Fetching ONNX Runtime $onnxruntime_version and whisper.cpp $whisper_version from conda-forge"
	conda_create "$folder" "$whisper" "onnxruntime-cpp=$onnxruntime_version=*cpu*" ||
		die "conda-forge did not provide the libraries" "Check the network and run this again, or build without whisper.cpp: LIBRARIES=wheel."
	# Most licences are only in conda's own cache, which may be cleaned at any time.
	mkdir -p "$folder/share/licenses"
	for record in "$folder"/conda-meta/*.json; do
		package=$(json_string extracted_package_dir "$record")
		if [ -d "$package/info/licenses" ]; then
			cp -R "$package/info/licenses" "$folder/share/licenses/$(basename "$record" .json)"
		fi
		echo "$(basename "$record" .json): $(json_string license "$record")" >>"$folder/share/licenses/conda-forge-packages.txt"
	done
}

json_string() { sed -n "s/^ *\"$1\": *\"\(.*\)\",*\$/\1/p" "$2"; }

fetch_from_wheel() {
	local folder=$1 platform file sum
	case $os-$(uname -m) in
	Linux-x86_64) platform=manylinux_2_28_x86_64 sum=7d5242d7bfbb8b0a2c6ae4d4883adac34c883129c8091f74f3e1bc9f740b1d62 ;;
	Linux-aarch64) platform=manylinux_2_28_aarch64 sum=22a22a64e18aae2948e59b381c9d1b3a461bb706d8f02d561b4c39d8a737adc8 ;;
	Darwin-arm64) platform=macosx_14_0_arm64 sum=94e1e79a7eae49dd6dec88c2ada0bf30ed2f04f02dd03abc12d7d8ebed92cdfa ;;
	*) die "ONNX Runtime's makers have no build for $os on $(uname -m)" "Use LIBRARIES=conda or LIBRARIES=brew." ;;
	esac
	need pip
	step "Fetching ONNX Runtime $onnxruntime_version from its makers' Python package"
	# Only the C library is taken, so the version of Python that is here does not matter.
	python3 -m pip download --quiet --no-input --disable-pip-version-check --no-deps --only-binary=:all: \
		--python-version=3.12 --platform="$platform" --dest="$folder/wheel" "onnxruntime==$onnxruntime_version" >&2 ||
		die "pip could not download onnxruntime $onnxruntime_version" "Check the network and pip's settings, then run this again."
	python3 -m zipfile -e "$folder"/wheel/*.whl "$folder/wheel"
	file=$(echo "$folder"/wheel/onnxruntime/capi/libonnxruntime.*)
	[ "$(sha256 "$file")" = "$sum" ] || die "ONNX Runtime does not match its pinned SHA-256" "Run 'python3 -m pip cache purge', check pip's mirror, then run this again."
	mkdir -p "$folder/lib" "$folder/share/licenses/onnxruntime"
	mv "$file" "$folder/lib/libonnxruntime.$so"
	mv "$folder"/wheel/onnxruntime/{LICENSE,ThirdPartyNotices.txt} "$folder/share/licenses/onnxruntime"
	rm -r "$folder/wheel"
}

use_own_whisper() {
	local lib remedy
	remedy="Build whisper.cpp with -DBUILD_SHARED_LIBS=ON, and run 'cmake --install build --prefix $(quoted "$1")'."
	[ -f "$1/include/whisper.h" ] || die "WHISPER_PREFIX has no include/whisper.h" "$remedy"
	for lib in "$1/lib" "$1/lib64"; do
		if [ -f "$lib/libwhisper.$so" ]; then
			whisper_lib=$lib whisper_include=$1/include
			return
		fi
	done
	die "WHISPER_PREFIX has no lib/libwhisper.$so" "$remedy"
}

# export_go_flags makes any go command build with whisper.cpp, where there is one.
# The flags do not mention the checkout, so Go's cache serves every clone.
export_go_flags() {
	export CGO_ENABLED=1 GOFLAGS="${GOFLAGS:-$(go env GOFLAGS)} -trimpath"
	# The old kind of rpath also serves the libraries' own dependencies. Without it,
	# PortAudio brings in the system's libstdc++, which is too old for conda-forge's libraries.
	[ "$os" = Linux ] && export CGO_LDFLAGS="${CGO_LDFLAGS:-} -Wl,--disable-new-dtags"
	[ -n "$whisper_lib" ] || return 0
	cached "$cache/empty-backends" make_empty_backends
	GOFLAGS="$GOFLAGS -tags=whispercpp"
	# Go's cache does not watch headers outside the module, and the structs differ between releases.
	local header
	header=$(sha256 "$whisper_include/whisper.h")
	export CGO_CPPFLAGS="${CGO_CPPFLAGS:-} \"-I$whisper_include\" -DWHISPER_HEADER_$header"
	export CGO_LDFLAGS="${CGO_LDFLAGS:-} \"-L$whisper_lib\" \"-L$cache/empty-backends\""
	if [ "$os" = Linux ]; then CGO_LDFLAGS="$CGO_LDFLAGS \"-Wl,-rpath-link,$whisper_lib\""; fi
}

# The Go binding links these by name. Builds that load their backends as
# plug-ins, Homebrew's among them, have no such libraries.
make_empty_backends() {
	mkdir "$1"
	echo 'int voice_mcp_no_backend;' | "${CC:-cc}" -x c -c -o "$1/empty.o" -
	local backend
	for backend in cpu metal blas; do
		ar rcs "$1/libggml-$backend.a" "$1/empty.o"
	done
}

# export_run_environment is for go test and go run, whose programs have no lib folder beside them.
export_run_environment() {
	local rpath=$native/lib
	if [ -n "${WHISPER_PREFIX:-}" ]; then
		if [ "$os" = Darwin ]; then rpath=$whisper_lib; else rpath=$whisper_lib:$rpath; fi
	fi
	GOFLAGS="$GOFLAGS '-ldflags=-r \"$rpath\"'"
	export VOICE_ONNXRUNTIME=$onnxruntime
	export VOICE_MODELS_DIR=${VOICE_MODELS_DIR:-$cache/models}
}

# stage_libraries PROGRAM FOLDER copies the libraries that the program loads.
stage_libraries() {
	local program=$1 folder=$2
	mkdir -p "$folder"
	if [ "$libraries" = brew ]; then
		# Homebrew's libraries name each other by absolute path, so copies would gain nothing.
		ln -s "$onnxruntime" "$folder/libonnxruntime.$so"
	else
		cp "$onnxruntime" "$folder/libonnxruntime.$so"
		copy_dependencies "$onnxruntime" "$native/lib" . "$folder"
	fi
	if [ -n "${WHISPER_PREFIX:-}" ]; then
		# That folder may be /usr/lib, and the C library must not come along.
		copy_dependencies "$program" "$whisper_lib" '^lib(whisper|ggml)' "$folder"
	elif [ "$libraries" = conda ]; then
		copy_dependencies "$program" "$whisper_lib" . "$folder"
	fi
}

# copy_dependencies FILE FROM PATTERN TO copies all that FILE loads from FROM, at any depth.
copy_dependencies() {
	local name
	for name in $(dependencies "$1"); do
		if [[ $name =~ $3 && -f $2/$name && ! -e $4/$name && $name != libonnxruntime.* ]]; then
			cp "$2/$name" "$4/$name"
			copy_dependencies "$2/$name" "$2" "$3" "$4"
		fi
	done
}

dependencies() {
	if [ "$os" = Darwin ]; then
		otool -L "$1" | sed -n 's|^[[:space:]]*@rpath/\([^ ]*\) .*|\1|p'
	else
		LC_ALL=C readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
	fi
}
