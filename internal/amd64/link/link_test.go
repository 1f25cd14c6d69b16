package link_test

import (
	"encoding/binary"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
)

// TestOffsets pins what generated code assumes of Go's structs, beyond what it takes from unsafe.Offsetof.
func TestOffsets(t *testing.T) {
	var thread link.Thread
	for what, holds := range map[string]bool{
		"abi.Thread is at the thread register":     unsafe.Offsetof(thread.Thread) == 0,
		"the operands have short offsets":          link.ThreadB < 128,
		"a request is 32 bits":                     unsafe.Sizeof(thread.Context.Request) == 4,
		"a saved vector is 32 bytes":               unsafe.Sizeof(thread.Context.Vectors[0]) == 32,
		"a remembered store is a cache entry wide": unsafe.Sizeof(thread.Stores[0]) == abi.CacheEntrySize,
		"a cache starts with its buckets":          unsafe.Offsetof(abi.TypeCache{}.Buckets) == 0,
		"the buckets start with their mask":        unsafe.Offsetof(abi.CacheHeader{}.Mask) == 0,
		"an entry's value follows its table":       unsafe.Offsetof(abi.CacheEntry{}.Value) == 8,
		"a callback's frame aligns the stack":      unsafe.Sizeof(engine.CFrame{})%16 == 8,
	} {
		if !holds {
			t.Errorf("code assumes that %s", what)
		}
	}
}

func sampleBody() ([]byte, link.Header, link.Tables) {
	header := link.Header{Align: 16, TextSize: 8, JumpTargets: 1, FrameSize: 300, Outgoing: 32, Saved: link.SavedRegs, RefDepth: 80, RefSize: 16}
	tables := link.Tables{
		Handlers: []link.Handler{{Filter: 2, Handler: 3}},
		Marks:    []link.Mark{{Clause: -1, Flags: link.Frameless}, {Offset: 4, Pos: 900, Flags: link.Precise, Live: 0x8008, Position: 7, Outgoing: 2}},
		Spills:   []link.Spill{{Depth: 48, From: 3, To: 200}},
	}
	code := []byte{0, 0, 0, 0, 0xFC, 0xFF, 0xFF, 0xFF, 4, 0, 0, 0, 0, 0, 0, 0}
	relocations := []x64.Relocation{{Target: int32(link.Hot)}, {Offset: 4, Target: int32(link.NumStubs)}}
	return link.AppendBody(nil, &header, code, relocations, &tables), header, tables
}

func TestBodyRoundTrip(t *testing.T) {
	data, header, tables := sampleBody()
	body, err := link.ParseBody(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(header, body.Header) + cmp.Diff(tables, body.Tables()); diff != "" {
		t.Error(diff)
	}
	out, stubs := make([]byte, len(body.Code)), [link.NumStubs]uintptr{link.Hot: 0x1100}
	if err := body.Link(out, 0x1000, &stubs, []uintptr{0x1208}); err != nil {
		t.Fatal(err)
	}
	if got := [...]uint64{binary.LittleEndian.Uint64(out), binary.LittleEndian.Uint64(out[8:])}; got != [...]uint64{0x200<<32 | 0x100, 0x1004} {
		t.Errorf("linked to %x", got)
	}
	if body.Link(out, 0x1000, &stubs, []uintptr{1 << 40}) == nil {
		t.Error("a symbol out of reach was accepted")
	}
}

func FuzzParseBody(f *testing.F) {
	data, _, _ := sampleBody()
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		body, err := link.ParseBody(data)
		if err != nil {
			return
		}
		_ = body.Link(make([]byte, len(body.Code)), 0x1000, new([link.NumStubs]uintptr), []uintptr{0x2000})
		if tables := body.Tables(); len(tables.Marks)+len(tables.Spills)+len(tables.Handlers) > 3*len(data) {
			t.Error("the tables are larger than their source")
		}
	})
}
