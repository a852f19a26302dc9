package tomledit

import (
	"strings"
	"testing"
)

func TestSetJoinsTheTableHoweverItIsWritten(t *testing.T) {
	for name, c := range map[string]struct{ before, after, deleted string }{
		"empty":            {"", "[s.v]\nk = 1\n", ""},
		"no last newline":  {"a = 0 # why", "a = 0 # why\n\n[s.v]\nk = 1", "a = 0 # why"},
		"CRLF":             {"[s.o]\r\na = 0\r\n", "[s.o]\r\na = 0\r\n\r\n[s.v]\r\nk = 1\r\n", "[s.o]\r\na = 0\r\n"},
		"header in string": {"a = '''\n[s.v]\n'''\n", "a = '''\n[s.v]\n'''\n\n[s.v]\nk = 1\n", "a = '''\n[s.v]\n'''\n"},
		"replaced":         {"[s.v]\nk  =  [\n0] # why\n", "[s.v]\nk  =  1 # why\n", ""},
		"quoted header":    {"[ s . \"v\" ] # why\n[o]\n", "[ s . \"v\" ] # why\nk = 1\n[o]\n", "[o]\n"},
		"with a subtable":  {"[s.v]\na = 0\n\n[s.v.env]\nb = 0\n\n# next\n[o]\n", "[s.v]\na = 0\nk = 1\n\n[s.v.env]\nb = 0\n\n# next\n[o]\n", "\n# next\n[o]\n"},
		"dotted":           {"[s]\nv.a = 0\no.a = 0\n", "[s]\nv.a = 0\nv.k = 1\no.a = 0\n", "[s]\no.a = 0\n"},
		"dotted neighbour": {"s.o.a = 0\n", "s.o.a = 0\n\n[s.v]\nk = 1\n", "s.o.a = 0\n"},
		"inline":           {"[s]\nv = { a = 0, env = { b = 0 } }\n", "[s]\nv = { a = 0, env = { b = 0 }, k = 1 }\n", "[s]\n"},
		"inline parent":    {"s = { o = { a = 0 } }\n", "s = { v.k = 1, o = { a = 0 } }\n", "s = { o = { a = 0 } }\n"},
		"empty parent":     {"s = {}\n", "s = { v.k = 1}\n", "s = {}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := Parse(c.before)
			if err != nil {
				t.Fatal(err)
			}
			if err := doc.Set(1, "s", "v", "k"); err != nil || doc.String() != c.after {
				t.Fatalf("after Set: %q, %v; want %q", doc, err, c.after)
			}
			if err := doc.Delete("s", "v"); err != nil || doc.String() != c.deleted {
				t.Errorf("after Delete: %q, %v; want %q", doc, err, c.deleted)
			}
		})
	}
}

func TestAppendKeepsTheCommentsOfAList(t *testing.T) {
	for before, after := range map[string]string{
		"[s]\nk = []\n":                    "[s]\nk = ['new']\n",
		"[s]\nk = [\"a\"] # why\n":         "[s]\nk = [\"a\", 'new'] # why\n",
		"[s]\nk = [\n  'a', # why\n]\n":    "[s]\nk = [\n  'a', 'new', # why\n]\n",
		"[s]\nk = [\n  # none yet\n]\n":    "[s]\nk = ['new'\n  # none yet\n]\n",
		"[s]\nk = ['a', { name = 'b' }]\n": "[s]\nk = ['new', 'a', { name = 'b' }]\n",
	} {
		doc, err := Parse(before)
		if err == nil {
			err = doc.Append("new", "s", "k")
		}
		if err != nil || doc.String() != after {
			t.Errorf("%q became %q, %v; want %q", before, doc, err, after)
		}
	}
}

func TestParseNamesTheLine(t *testing.T) {
	if _, err := Parse("a = 1\nb = \n"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}
