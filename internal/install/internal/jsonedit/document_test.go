package jsonedit

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSetFollowsTheLayout(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"empty":            {"", "{\n  \"s\": {\n    \"v\": 1\n  }\n}\n"},
		"only a comment":   {"// none", "// none\n{\n  \"s\": {\n    \"v\": 1\n  }\n}\n"},
		"one line":         {`{"s":{"a":0}}`, `{"s":{"a":0,"v": 1}}`},
		"tabs and CRLF":    {"{\r\n\t\"a\": 0\r\n}", "{\r\n\t\"a\": 0,\r\n\t\"s\": {\r\n\t\t\"v\": 1\r\n\t}\r\n}"},
		"comment on last":  {"{\"s\": {\n    \"a\": 0 // why \n}}", "{\"s\": {\n    \"a\": 0, // why \n    \"v\": 1\n}}"},
		"trailing comma":   {"{\"s\": {\n  \"a\": 0,\n}}", "{\"s\": {\n  \"a\": 0,\n  \"v\": 1,\n}}"},
		"null":             {"{\n  \"s\": null\n}", "{\n  \"s\": {\n    \"v\": 1\n  }\n}"},
		"replaced":         {`{"s":{"v":/*a*/0/*b*/}}`, `{"s":{"v":/*a*/1/*b*/}}`},
		"a duplicated key": {`{"s":{},"s":{"a":0}}`, `{"s":{},"s":{"a":0,"v": 1}}`},
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := Parse(c.before)
			if err != nil {
				t.Fatal(err)
			}
			if doc.String() != c.before {
				t.Errorf("parsing changed the text to %q", doc)
			}
			if err := doc.Set(1, "s", "v"); err != nil || doc.String() != c.after {
				t.Errorf("got %q, %v; want %q", doc, err, c.after)
			}
		})
	}
}

func TestDeleteKeepsComments(t *testing.T) {
	for before, after := range map[string]string{
		"{\n  \"v\": 1, // mine\n  \"a\": 0\n}":      "{\n   // mine\n  \"a\": 0\n}",
		"{\n  \"a\": 0, // mine\n  \"v\": 1 }":       "{\n  \"a\": 0 // mine\n   }",
		"{\n  // mine\n  \"v\": 1\n}":                "{\n  // mine\n}",
		"{\"a\": 0 /*,*/ , \"v\": 1 /*,*/, \"b\":2}": "{\"a\": 0 /*,*/ ,  /*,*/ \"b\":2}",
	} {
		doc, err := Parse(before)
		if err == nil {
			err = doc.Delete("v")
		}
		if err != nil || doc.String() != after {
			t.Errorf("%q became %q, %v; want %q", before, doc, err, after)
		}
	}
}

func TestDeleteUndoesSetInAnyLayout(t *testing.T) {
	gap := rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\n\n  ", " // c, }\n", "/* , */", "\n// c\n"})
	rapid.Check(t, func(t *rapid.T) {
		tokens := strings.Fields(`{ "a" : [ 1 ] , "s" : { "b" : "}" ? } ? }`)
		var text strings.Builder
		for _, token := range tokens {
			if token == "?" {
				token = rapid.SampledFrom([]string{"", ","}).Draw(t, "comma")
			}
			text.WriteString(gap.Draw(t, "gap") + token)
		}
		before := strings.ReplaceAll(text.String(), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		path := rapid.SampledFrom([][]string{{"s", "v"}, {"new", "v"}}).Draw(t, "path")

		doc, err := Parse(before)
		if err != nil {
			t.Fatal(err)
		}
		values := doc.Get()
		if err := doc.Append("x", path...); err != nil || !reflect.DeepEqual(doc.Get(path...), []any{"x"}) {
			t.Fatalf("after Append: %q, %v", doc, err)
		}
		if err := doc.Delete(append(path, "0")...); err != nil || !reflect.DeepEqual(doc.Get(), values) {
			t.Fatalf("after Delete: %q, %v", doc, err)
		}
		if got, want := strings.Fields(doc.String()), strings.Fields(before); strings.Join(got, "") != strings.Join(want, "") {
			t.Fatalf("%q became %q", before, doc)
		}
	})
}
