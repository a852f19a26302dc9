// Command bench measures voice-mcp from outside, beside its peers, and prints
// Markdown tables. docs/benchmark.md gives the method; `make bench` runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
)

// whisperModel is the size that both sides use; peers/prepare.py converts the same one.
const whisperModel = "base"

type section struct {
	name, title string
	group       string // "timed" needs a quiet machine, and "untimed" does not
	measure     func(*trial)
}

func sections() []section {
	return []section{
		{"files", "Transcribing files with onnx", "timed", (*trial).onnxFiles},
		{"turns", "Taking turns", "timed", (*trial).turns},
		{"pauses", "Long turns and hanging sentences", "timed", (*trial).pauses},
		{"speech", "Speaking", "timed", (*trial).speech},
		{"idle", "At rest", "timed", (*trial).idle},
		{"agents", "Several agents", "timed", (*trial).agents},
		{"bargein", "Interrupting by voice", "timed", (*trial).bargeIn},
		{"whispercpp", "Transcribing files with whisper.cpp", "untimed", (*trial).whisperCppFiles},
		{"gate", "Words and noises through the microphone", "untimed", (*trial).gate},
		{"echo", "False interruptions", "untimed", (*trial).falseInterruptions},
		{"memory", "Memory over many turns", "untimed", (*trial).memory},
		{"roundtrip", "Speech read back by Whisper", "", (*trial).roundTrip},
	}
}

// bench is what the sections of one run share.
type bench struct {
	options
	modelsDir string
	corpus    corpus
	peers     func() (*peers, error)
	// sentenceWaits are our waits after one sentence, once the turns section has run.
	sentenceWaits series
}

type options struct {
	audio, cache string
	sections     []section
	clips        int
	match        *regexp.Regexp
	detail, json bool
}

func main() {
	options, err := parseFlags(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		return
	}
	if err != nil {
		progress("bench: %v", err)
		os.Exit(2)
	}
	if err := run(options); err != nil {
		progress("bench: %v", err)
		os.Exit(1)
	}
}

func parseFlags(args []string) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.StringVar(&o.audio, "audio", os.Getenv("AUDIO"), "the `folder` of recordings, with its manifest.tsv")
	flags.StringVar(&o.cache, "cache", "", "the `folder` for the peers (default: voice-mcp-bench in the user's cache folder)")
	chosen := flags.String("sections", "timed,untimed", "what to measure: timed, untimed, or any of "+sectionNames())
	flags.IntVar(&o.clips, "clips", 0, "use at most `N` clips or sentences of each kind, for a quick trial")
	match := flags.String("match", "", "use only recordings whose file name matches this `regexp`")
	flags.BoolVar(&o.detail, "detail", false, "list each clip on standard error: reference, what was heard, and the time")
	flags.BoolVar(&o.json, "json", false, "print each table as a line of JSON")
	if err = flags.Parse(args); err != nil {
		return o, err
	}
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; -help lists the flags", flags.Arg(0))
	case o.audio == "":
		return o, errors.New("no recordings were given; run `make bench AUDIO=folder` (docs/benchmark.md describes the folder)")
	case o.clips < 0:
		return o, errors.New("-clips cannot be negative")
	}
	if o.match, err = regexp.Compile(*match); err != nil {
		return o, fmt.Errorf("-match: %w", err)
	}
	o.sections, err = chooseSections(*chosen)
	return o, err
}

// chooseSections returns the named sections and groups, in their usual order.
func chooseSections(list string) ([]section, error) {
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, name := range names {
		if !slices.ContainsFunc(sections(), func(s section) bool { return name == s.name || name == s.group }) {
			return nil, fmt.Errorf("there is no section %q; choose timed, untimed, or any of %s", name, sectionNames())
		}
	}
	return slices.DeleteFunc(sections(), func(s section) bool {
		return !slices.Contains(names, s.name) && !slices.Contains(names, s.group)
	}), nil
}

func sectionNames() string {
	var names []string
	for _, s := range sections() {
		names = append(names, s.name)
	}
	return strings.Join(names, ", ")
}

func run(o options) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	// Rooms and testvoice read the folder from here.
	if err := os.Setenv("VOICE_MODELS_DIR", settings.ModelsDir); err != nil {
		return err
	}
	b := &bench{options: o, modelsDir: settings.ModelsDir}
	if b.corpus, err = readCorpus(o.audio); err != nil {
		return err
	}
	whole := &scope{}
	defer whole.close()
	closeOnSignal(whole)
	b.peers = sync.OnceValues(func() (*peers, error) { return startPeers(whole, o.cache, b.modelsDir) })

	var failures []error
	for _, s := range o.sections {
		if err := b.runSection(whole, s); err != nil {
			progress("%s failed: %v", s.name, err)
			failures = append(failures, fmt.Errorf("the section %s did not finish", s.name))
		}
	}
	return errors.Join(failures...)
}

// runSection prints whatever the section measured, even when it then fails.
func (b *bench) runSection(whole *scope, s section) error {
	t := &trial{bench: b, scope: &scope{}, table: table{Section: s.name, Title: s.title, Machine: describeMachine(), Partial: b.clips > 0 || b.match.String() != ""}}
	whole.Cleanup(t.close)
	progress("%s: started", s.name)
	// faster-whisper suffers far more from other work than we do, which would flatter the ratios.
	busy := func() bool { return s.group == "timed" && busyCores() > float64(runtime.NumCPU())/4 }
	began, busyBefore := time.Now(), busy()
	err := t.attempt(func() { s.measure(t) })
	t.table.Busy = busyBefore || busy()
	progress("%s: ended after %v", s.name, time.Since(began).Round(time.Second))
	return errors.Join(err, t.table.write(os.Stdout, b.json))
}

func closeOnSignal(s *scope) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		s.close()
		os.Exit(1)
	}()
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
