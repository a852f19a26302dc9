package room

import (
	_ "embed"
	"fmt"
	"path/filepath"
)

//go:embed alsa/stereo.c
var stereoPlugin string

// StereoDevice adds a device that takes only 16-bit stereo at the given rate,
// for both input and output, and returns its name. A room has one at most: call
// this before starting the programs that use it.
func (r *Room) StereoDevice(rate int) string {
	r.t.Helper()
	name := fmt.Sprint("stereo", rate)
	library := filepath.Join(r.Home, name+".so")
	compile := r.Program("cc", "-shared", "-fPIC", fmt.Sprint("-DRATE=", rate), "-o", library, r.WriteFile("stereo.c", stereoPlugin), "-lasound")
	if out, err := compile.CombinedOutput(); err != nil {
		r.t.Fatalf("room: compiling the ALSA plugin, which needs libasound2-dev: %v\n%s", err, out)
	}
	r.WriteFile(".asoundrc", fmt.Sprintf("%spcm_type.stereo { lib %q }\npcm.%s { type stereo }\n", defaultDevice, library, name))
	return name
}
