package eartext

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown has no HTML parsers: they would swallow the <String> of List<String>.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewEmphasisParser(), 500)),
		parser.WithParagraphTransformers(
			util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
			util.Prioritized(extension.NewTableParagraphTransformer(), 200)))
})

// flatten turns Markdown into plain text, one block to a line.
func flatten(source string) string {
	var w plainWriter
	for _, piece := range pieces(escapeLookalikes(source)) {
		w.source = []byte(piece.text)
		w.children(markdown().Parse(text.NewReader(w.source)))
		if piece.midLine && bytes.HasSuffix(w.out.Bytes(), []byte("\n")) {
			w.out.Bytes()[w.out.Len()-1] = ' '
		}
	}
	return strings.ReplaceAll(withoutMarkup(w.out.String()), literalAngle, "<")
}

var (
	leadingComparison = lazy(`(?m)^([ \t]*(?:[-*+] +|\d+[.)] +)?)>(=| ?[-$]?\d+(?:[^.)\d]|[.]\d|$))`)
	leadingLabel      = lazy(`(?m)^([ \t>]*(?:[-*+] +|\d+[.)] +)?)(\[[^\[\]\n]+\]):([ \t]*)(https?://|[<#/]|\./)?`)
)

// escapeLookalikes protects "> 5 ms" from being a quotation, and "[error]: failed" a link's definition.
func escapeLookalikes(source string) string {
	source = leadingComparison().ReplaceAllString(source, `$1\>$2`)
	return replace(source, leadingLabel(), func(m match) string {
		if m.group[4] != "" {
			return m.text()
		}
		return m.group[1] + m.group[2] + `\:` + m.group[3]
	})
}

// literalAngle stands for a < in a code span, which never opens a tag.
const literalAngle = "\ufddf"

type plainWriter struct {
	source []byte
	out    bytes.Buffer
}

func (w *plainWriter) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		w.node(n)
		if n.Type() == ast.TypeBlock && w.last() != '\n' {
			w.out.WriteByte('\n')
		}
	}
}

func (w *plainWriter) node(node ast.Node) {
	switch n := node.(type) {
	case *ast.Text:
		w.text(n)
	case *ast.CodeSpan:
		for c := n.FirstChild(); c != nil; c = c.NextSibling() {
			code := strings.ReplaceAll(string(c.(*ast.Text).Value(w.source)), "\n", " ")
			w.out.WriteString(strings.ReplaceAll(code, "<", literalAngle))
		}
	case *ast.Emphasis:
		w.emphasis(n)
	case *ast.Link:
		w.link(n)
	case *ast.Image:
		w.out.WriteString(mentionImage)
		if n.HasChildren() {
			w.out.WriteString(": ")
			w.children(n)
		}
	case *ast.List:
		w.list(n)
	case *ast.FencedCodeBlock:
		w.out.WriteString(mentionCode)
	case *ast.CodeBlock:
		w.indented(string(n.Lines().Value(w.source)))
	case *extast.Table:
		w.out.WriteString(mentionTable)
	case *extast.TaskCheckBox:
		w.out.WriteString(pick(n.IsChecked, mentionDone, mentionToDo) + ": ")
	default:
		w.children(n)
	}
}

var entity = lazy(`&#?\w{1,10};`)

func (w *plainWriter) text(n *ast.Text) {
	plain := string(util.UnescapePunctuations(n.Value(w.source)))
	w.out.WriteString(entity().ReplaceAllStringFunc(plain, html.UnescapeString))
	if n.HardLineBreak() || n.SoftLineBreak() {
		// Agents write one fact to a line; only a line that goes on in lower case is wrapped prose.
		rest := w.source[n.Segment.Stop:]
		next, _ := utf8.DecodeRune(bytes.TrimLeft(rest, " \t\n>\\"))
		w.out.WriteString(pick(unicode.IsLower(next) && !n.HardLineBreak(), " ", "\n"))
	}
}

// emphasis keeps the stars of 2*3*4, a*b*c and 2**8 + 2**4.
func (w *plainWriter) emphasis(n *ast.Emphasis) {
	stars := ""
	if last := w.last(); isDigit(last) || n.Level == 1 && last < utf8.RuneSelf && isWordRune(last) {
		stars = strings.Repeat("*", n.Level)
	}
	w.out.WriteString(stars)
	w.children(n)
	w.out.WriteString(stars)
}

// link keeps both parts of handlers[name](request).
func (w *plainWriter) link(n *ast.Link) {
	if !isWordRune(w.last()) || bytes.ContainsAny(n.Destination, "/#") {
		w.children(n)
		return
	}
	w.out.WriteByte('[')
	w.children(n)
	w.out.WriteString("](" + string(n.Destination) + ")")
}

var itemNumber = lazy(`^ *(\d+)[.)]`)

// list says the numbers of an ordered list, since the user may answer with one.
func (w *plainWriter) list(n *ast.List) {
	number := n.Start - 1
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		if n.IsOrdered() {
			// A list written 1, 1, 1 counts up, but one written 200, 404, 500 does not.
			number++
			if written := itemNumber().FindSubmatch(w.source[max(item.Pos(), 0):]); written != nil && atoi(string(written[1])) != n.Start {
				number = atoi(string(written[1]))
			}
			w.out.WriteString(strconv.Itoa(number) + pick(item.HasChildren(), ": ", ".\n"))
		}
		w.children(item)
	}
}

// indented reads a block that is only indented prose.
func (w *plainWriter) indented(block string) {
	isCode := strings.ContainsAny(block, "{}=") || strings.Contains(block, "()") || strings.Contains(block, ";\n")
	w.out.WriteString(pick(isCode, mentionCode, block))
}

func (w *plainWriter) last() rune {
	r, _ := utf8.DecodeLastRune(w.out.Bytes())
	return r
}

const layoutTags = "a b i u s p em strong del ins sub sup kbd code pre span div small mark center details summary " +
	"blockquote ul ol li table thead tbody tr td th h1 h2 h3 h4 h5 h6"

var (
	comment    = lazy(`(?s)<!--.*?-->`)
	tag        = lazy(`</?([a-z][a-z0-9]*)(?: +[a-z-]+(?:="[^"<>\n]*"|='[^'<>\n]*'|=\w+)| +open)* ?/?>`)
	struck     = lazy(`~~([^~\n]+)~~`)
	looseMarks = lazy("\\*{2,}|`+")
)

// withoutMarkup removes the HTML that is surely layout, and emphasis that the parser left.
func withoutMarkup(plain string) string {
	closed := map[string]bool{}
	for name := range strings.FieldsSeq(layoutTags) {
		closed[name] = strings.Contains(plain, "</"+name+">")
	}
	plain = replace(comment().ReplaceAllString(plain, ""), tag(), func(m match) string {
		switch name := m.group[1]; {
		case name == "img" && strings.Contains(m.text(), "="):
			return mentionImage
		case name == "br" || name == "hr" || closed[name] && among(name, "p div li tr td th summary details h1 h2 h3 h4"):
			return "\n"
		case closed[name]:
			return ""
		}
		return m.text()
	})
	plain = struck().ReplaceAllString(plain, "$1 ("+mentionStruck+")")
	return replace(plain, looseMarks(), func(m match) string {
		isPower := m.text() == "**" && (isDigit(m.next()) && isWordRune(m.previous()) || m.previous() == ' ' && m.next() == ' ')
		return pick(isPower, "**", "")
	})
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
