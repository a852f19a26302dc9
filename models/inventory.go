package models

import (
	"context"
	"os"
	"slices"
)

// State says whether a model can be used.
type State string

// A model with only some of its files is Damaged.
const (
	Installed State = "installed"
	Missing   State = "missing"
	Damaged   State = "damaged"
)

// Item describes one model.
type Item struct {
	// Name is silero, kokoro, pinyin, whisper-SIZE or piper-VOICE.
	Name  string `json:"name"`
	Size  int64  `json:"size"` // bytes on disk
	State State  `json:"state"`
	// Command installs or repairs it.
	Command string `json:"command"`
}

// Inventory lists Silero, Kokoro, the Mandarin dictionary, every size of Whisper
// and the Piper voices that are there. It notices only damage
// that changes a file's size.
func (f Folder) Inventory() []Item {
	sums := f.checksums()
	var items []Item
	for _, m := range f.catalogue() {
		items = append(items, f.item(m, sums))
	}
	return items
}

// Verify is Inventory, but reads every file to compare its checksum.
func (f Folder) Verify(ctx context.Context) ([]Item, error) {
	sums := f.checksums()
	var items []Item
	for _, m := range f.catalogue() {
		item := f.item(m, sums)
		if item.State == Installed && slices.ContainsFunc(m.files, func(each file) bool {
			want := sums.expected(each)
			return want.Known() && !want.Matches(ctx, f.path(each.path))
		}) {
			item.State = Damaged
		}
		items = append(items, item)
	}
	return items, ctx.Err()
}

func (f Folder) catalogue() []model {
	all := []model{silero(), kokoro(), pinyin()}
	for _, size := range WhisperSizes() {
		all = append(all, whisper(size))
	}
	for _, voice := range f.piperNames() {
		all = append(all, piper(voice))
	}
	return all
}

func (f Folder) item(m model, sums checksums) Item {
	item := Item{Name: m.name, State: f.state(m.files, sums), Command: m.command()}
	for _, each := range m.files {
		if info, err := os.Stat(f.path(each.path)); err == nil {
			item.Size += info.Size()
		}
	}
	return item
}

// state judges files by their sizes alone.
func (f Folder) state(files []file, sums checksums) State {
	present, whole := 0, 0
	for _, each := range files {
		info, err := os.Stat(f.path(each.path))
		if err != nil {
			continue
		}
		present++
		want := sums.expected(each)
		if info.Mode().IsRegular() && info.Size() > 0 && (!want.Known() || info.Size() == want.Size) {
			whole++
		}
	}
	switch {
	case whole == len(files):
		return Installed
	case present == 0:
		return Missing
	}
	return Damaged
}
