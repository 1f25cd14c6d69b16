package main

import (
	"bytes"
	"testing"

	"github.com/cil/cil/internal/corelib/builtin/library"
)

func TestImageIsCurrent(t *testing.T) {
	sources, err := expandAll("../source")
	if err != nil {
		t.Fatal(err)
	}
	image, err := assemble(sources)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(image, library.Image) {
		t.Error("corelib.dll is out of date: run go generate ./internal/corelib/builtin/library")
	}
}
