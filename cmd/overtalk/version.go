package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker, in .goreleaser.yaml.
var release string

// version names the release, or else the commit that Go built.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, build.Main.Version)
	}
	return release
}
