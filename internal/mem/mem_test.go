package mem_test

import (
	"testing"

	"github.com/cil/cil/internal/mem"
)

func TestMemoryGivenBackReturnsAsZeros(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const size = 4 * mem.Granule
	base, err := mem.Allocate(size, mem.ReadWrite)
	must(err)
	b := mem.Bytes(base, size)
	b[0], b[mem.Granule], b[2*mem.Granule] = 1, 2, 3

	must(mem.Discard(base, mem.Granule))
	must(mem.Decommit(base+mem.Granule, mem.Granule))
	must(mem.Commit(base, size, mem.ReadWrite))
	if got := [3]byte{b[0], b[mem.Granule], b[2*mem.Granule]}; got != [3]byte{0, 0, 3} {
		t.Errorf("discarded, decommitted and kept bytes = %v, want [0 0 3]", got)
	}
	must(mem.Release(base, size))
}

func TestReserveReportsFailure(t *testing.T) {
	if _, err := mem.Reserve(1 << 62); err == nil {
		t.Error("reserved more than the address space")
	}
}
