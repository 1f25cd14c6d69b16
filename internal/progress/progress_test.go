package progress

import (
	"strings"
	"testing"
	"time"
)

func TestDrawsAndErases(t *testing.T) {
	var out strings.Builder
	bar := &Bar{out: &out, label: "job"}
	bar.Set(1, 4)
	const line = "\rjob [######                  ]  25%"
	if out.String() != line {
		t.Fatalf("drew %q", out.String())
	}
	bar.Clear()
	if want := line + "\r" + strings.Repeat(" ", len(line)) + "\r"; out.String() != want {
		t.Errorf("erased with %q", out.String())
	}
}

func TestShortJobShowsNothing(t *testing.T) {
	var out strings.Builder
	for _, bar := range []*Bar{nil, {out: &out, next: time.Now().Add(time.Hour)}} {
		bar.Set(1, 2)
		bar.Clear()
	}
	if out.Len() > 0 {
		t.Errorf("drew %q", out.String())
	}
}
