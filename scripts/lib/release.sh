# shellcheck shell=bash
# What the bundle's manifest and the registry's entry both say.

repository=${GITHUB_REPOSITORY:-$(sed -n 's|^module github.com/||p' go.mod)}
description="Talk with your coding agent: speech recognition and voices that run on your own machine."
