package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var errNotOurs = errors.New("it was not written by " + programName)

// edit changes a file's text. Doing it twice changes nothing more.
type edit func(text string) (string, error)

// part is one thing of ours in a client's file.
type part struct {
	name, path  string
	add, remove edit
	unwanted    bool // installing removes it
	ownsFile    bool // nothing else is in the file, so it needs no backup
}

// inspect reports whether the part is in its file, and whether adding it would change nothing.
func (p part) inspect() (present, current bool, err error) {
	f, err := readFile(p.path)
	if err != nil {
		return false, false, fmt.Errorf("%s: %w", p.path, err)
	}
	added, err := p.add(f.text)
	if err != nil {
		return false, false, fmt.Errorf("%s: %w", p.path, err)
	}
	removed, err := p.remove(f.text)
	return removed != f.text, added == f.text, err
}

// target is one file, with the parts that go into it.
type target struct {
	path  string
	parts []part
}

func byFile(parts []part) []target {
	var targets []target
	for _, p := range parts {
		if i := slices.IndexFunc(targets, func(t target) bool { return t.path == p.path }); i >= 0 {
			targets[i].parts = append(targets[i].parts, p)
		} else {
			targets = append(targets, target{p.path, []part{p}})
		}
	}
	return targets
}

func (t target) adds() bool {
	return slices.ContainsFunc(t.parts, func(p part) bool { return !p.unwanted })
}

func (t target) install(dryRun bool) (Change, error) {
	if !t.adds() {
		return t.uninstall(dryRun)
	}
	change, err := t.add(dryRun)
	if err != nil {
		change = Change{Path: t.path, Action: Failed}
		err = fmt.Errorf("%s was left untouched: %w; repair it and install again, or add the entry by hand", t.path, err)
	}
	if err != nil || dryRun && change.Action != Unchanged {
		change.Entry, _, _ = apply("", t.parts, installing) // an empty text takes any part
	}
	return change, err
}

func (t target) add(dryRun bool) (Change, error) {
	f, err := readFile(t.path)
	if err != nil {
		return Change{}, err
	}
	text, changed, err := apply(f.text, t.parts, installing)
	if err != nil || len(changed) == 0 {
		return Change{Path: t.path, Action: Unchanged}, err
	}
	change := Change{Path: t.path, Action: Updated, Parts: namesOf(changed)}
	if !f.exists {
		change.Action = Created
	}
	if err := f.checkWritable(); err != nil || dryRun {
		return change, err
	}
	if f.exists && !t.parts[0].ownsFile {
		if change.Backup, err = f.backUpOnce(); err != nil {
			return change, err
		}
	}
	return change, f.write(text)
}

func (t target) uninstall(dryRun bool) (Change, error) {
	change, err := t.remove(dryRun)
	if err != nil {
		return Change{Path: t.path, Action: Failed},
			fmt.Errorf("%s was left untouched: %w; repair it and try again, or remove what names %s by hand", t.path, err, programName)
	}
	return change, nil
}

func (t target) remove(dryRun bool) (Change, error) {
	f, err := readFile(t.path)
	if err != nil {
		return Change{}, err
	}
	text, removed, err := apply(f.text, t.parts, removing)
	if err != nil || len(removed) == 0 {
		return Change{Path: t.path, Action: Unchanged}, err
	}
	backup, _ := readFile(f.backupPath()) // one that cannot be read is as good as none
	change := Change{Path: t.path, Action: Updated, Parts: namesOf(removed)}
	if isBlank(text) && !f.isLink() && !predates(backup, removed) {
		change.Action = Deleted
	}
	if err := f.checkWritable(); err != nil || dryRun {
		return change, err
	}
	switch {
	case change.Action == Deleted:
		return change, f.delete()
	case predates(backup, removed) && leadsTo(backup.text, removed, text):
		if err := f.write(backup.text); err != nil {
			return change, err
		}
		return change, backup.delete()
	}
	return change, f.write(text)
}

// predates reports whether the backup was made before any of the parts was added.
func predates(backup file, parts []part) bool {
	_, found, err := apply(backup.text, parts, removing)
	return backup.exists && err == nil && len(found) == 0
}

// leadsTo reports whether adding the parts to original and removing them gives
// text. If so, nobody has edited the file since, and original is text with the
// empty lists and the spacing that removal cannot know about.
func leadsTo(original string, parts []part, text string) bool {
	added, _, err := apply(original, parts, func(p part) edit { return p.add })
	if err != nil {
		return false
	}
	removed, _, err := apply(added, parts, removing)
	return err == nil && removed == text
}

func installing(p part) edit {
	if p.unwanted {
		return p.remove
	}
	return p.add
}

func removing(p part) edit { return p.remove }

// apply makes one edit for each part, and returns the parts that changed the text.
func apply(text string, parts []part, choose func(part) edit) (string, []part, error) {
	var changed []part
	for _, p := range parts {
		edited, err := choose(p)(text)
		if err != nil {
			return "", nil, err
		}
		if edited != text {
			text, changed = edited, append(changed, p)
		}
	}
	return text, changed, nil
}

func namesOf(parts []part) []string {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	return names
}

func isBlank(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || text == "{}"
}
