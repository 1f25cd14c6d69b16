// Package progress shows on a terminal how far a long job has come.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	quiet    = 400 * time.Millisecond // a job that ends sooner shows nothing
	interval = 80 * time.Millisecond
	width    = 24
)

// A Bar is one line that is redrawn. A nil Bar shows nothing. It is safe for concurrent use.
type Bar struct {
	lock  sync.Mutex
	out   io.Writer
	label string
	next  time.Time
	drawn int // columns
}

// New returns a bar on standard error, or nil if that is not a terminal.
func New(label string) *Bar {
	if os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return &Bar{out: os.Stderr, label: label, next: time.Now().Add(quiet)}
}

// Set records that done of total steps are complete.
func (b *Bar) Set(done, total int) {
	if b == nil || total <= 0 {
		return
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	if now := time.Now(); now.After(b.next) {
		done = min(max(done, 0), total)
		filled := strings.Repeat("#", done*width/total)
		b.drawn, _ = fmt.Fprintf(b.out, "\r%s [%-*s] %3d%%", b.label, width, filled, done*100/total) // The display is a courtesy.
		b.next = now.Add(interval)
	}
}

// Clear erases the bar, so that other output can follow.
func (b *Bar) Clear() {
	if b == nil {
		return
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.drawn > 0 {
		_, _ = fmt.Fprintf(b.out, "\r%*s\r", b.drawn, "")
		b.drawn = 0
	}
}
