package install

import (
	"maps"
	"slices"
	"strings"
)

// server is our entry in a client's list of MCP servers.
type server struct {
	program program
	path    string
	parse   parser
	list    string // the key that holds the servers

	commandIsList bool    // "command" holds the arguments too
	defaults      []field // a value that the user has changed stays; a list gains what it lacks
	approval      []field // what pre-approves the tools
	forwardKey    string  // the list of variables that the client passes on
}

type field struct {
	key   string
	value any
}

func (in *Installer) server(path, list string, defaults ...field) server {
	return server{program: in.program, path: path, parse: parseJSON, list: list, defaults: defaults}
}

// inOneOf settles on the file that has the entry, else the first that exists, else the first.
func (s server) inOneOf(paths ...string) server {
	for _, s.path = range paths {
		if s.owner() != nobody {
			return s
		}
	}
	s.path = paths[max(slices.IndexFunc(paths, exists), 0)]
	return s
}

// owner is whose the entry with our server's name is.
type owner int

const (
	nobody owner = iota
	us
	another
)

// owner answers nobody for a file that cannot be read; editing it reports why.
func (s server) owner() owner {
	doc, err := s.read()
	if err != nil {
		return nobody
	}
	return s.ownerIn(doc)
}

func (s server) read() (document, error) {
	f, err := readFile(s.path)
	if err != nil {
		return nil, err
	}
	return s.parse(f.text)
}

func (s server) ownerIn(doc document) owner {
	if doc.Get(s.at()...) == nil {
		return nobody
	}
	if command, args := s.commandIn(doc); s.program.isCopyAt(command) && slices.Contains(args, any("serve")) {
		return us
	}
	return another
}

func (s server) commandIn(doc document) (command string, args []any) {
	command, _ = doc.Get(s.commandPath()...).(string)
	if s.commandIsList {
		return command, listAt(doc, s.at("command")...)
	}
	return command, listAt(doc, s.at("args")...)
}

func (s server) at(keys ...string) []string { return append([]string{s.list, serverName}, keys...) }

func (s server) commandPath() []string {
	if s.commandIsList {
		return s.at("command", "0")
	}
	return s.at("command")
}

func (s server) part(options Options) part {
	return part{
		name: "server", path: s.path,
		add: s.parse.edit(func(doc document) error { return s.add(doc, options) }),
		remove: s.parse.edit(func(doc document) error {
			if s.ownerIn(doc) != us {
				return nil
			}
			return doc.Delete(s.at()...)
		}),
	}
}

func (s server) add(doc document, options Options) error {
	if s.ownerIn(doc) == another {
		return errNotOurs
	}
	if command, _ := s.commandIn(doc); command != "" && !s.program.isAt(command) {
		if err := doc.Set(string(s.program), s.commandPath()...); err != nil {
			return err
		}
	}
	for _, f := range s.commandFields() {
		if doc.Get(s.at(f.key)...) == nil {
			if err := doc.Set(f.value, s.at(f.key)...); err != nil {
				return err
			}
		}
	}
	if err := s.merge(doc, s.defaults, false); err != nil {
		return err
	}
	if s.forwardKey != "" {
		if err := include(doc, options.Forward, s.at(s.forwardKey)...); err != nil {
			return err
		}
	}
	if options.AllowTools {
		return s.merge(doc, s.approval, true)
	}
	return nil
}

func (s server) commandFields() []field {
	if s.commandIsList {
		return []field{{"command", []string{string(s.program), "serve"}}}
	}
	return []field{{"command", string(s.program)}, {"args", []string{"serve"}}}
}

func (s server) merge(doc document, fields []field, overrule bool) error {
	for _, f := range fields {
		var err error
		old := doc.Get(s.at(f.key)...)
		if list, isList := f.value.([]string); isList {
			err = include(doc, list, s.at(f.key)...)
		} else if old == nil || overrule && old != f.value {
			err = doc.Set(f.value, s.at(f.key)...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// additions names the keys that the user added to our entry.
func (s server) additions() string {
	doc, err := s.read()
	if err != nil || s.ownerIn(doc) != us {
		return ""
	}
	entry, _ := doc.Get(s.at()...).(map[string]any)
	for _, f := range slices.Concat(s.commandFields(), s.defaults, s.approval) {
		delete(entry, f.key)
	}
	return strings.Join(slices.Sorted(maps.Keys(entry)), ", ")
}
