package models

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// meter shows how many bytes of one model have arrived.
type meter interface {
	set(bytes int64)
	close()
}

func newMeter(out io.Writer, label string, total int64) meter {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		screen := mpb.New(mpb.WithOutput(out), mpb.WithWidth(40))
		return barMeter{screen, screen.AddBar(total,
			mpb.PrependDecorators(decor.Name(label, decor.WC{W: 26, C: decor.DindentRight})),
			mpb.AppendDecorators(decor.CountersKiloByte("% .1f / % .1f")))}
	}
	fmt.Fprintf(out, "%s (%s)\n", label, megabytes(total))
	return &lineMeter{out: out, total: total, shown: time.Now()}
}

type barMeter struct {
	screen *mpb.Progress
	bar    *mpb.Bar
}

func (m barMeter) set(bytes int64) { m.bar.SetCurrent(bytes) }

func (m barMeter) close() {
	m.bar.Abort(false) // does nothing to a bar that is full
	m.screen.Wait()
}

// lineInterval shows that a download is alive without flooding a log.
const lineInterval = 10 * time.Second

type lineMeter struct {
	out   io.Writer
	total int64
	shown time.Time
}

func (m *lineMeter) set(bytes int64) {
	if time.Since(m.shown) >= lineInterval {
		m.shown = time.Now()
		fmt.Fprintf(m.out, "  %s of %s\n", megabytes(bytes), megabytes(m.total))
	}
}

func (*lineMeter) close() {}
