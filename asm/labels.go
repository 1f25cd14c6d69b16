package asm

import (
	"hash/maphash"
	"iter"
)

// A labelTable maps the labels of one method to offsets. Disassemblers label every instruction,
// so it is built to be filled and emptied far more cheaply than a map.
type labelTable struct {
	labels []label
	slots  []uint32 // open addressing: one more than an index into labels
	seed   maphash.Seed
}

type label struct {
	name   string
	offset uint32
	slot   uint32
}

func (t *labelTable) reset() {
	if t.slots == nil {
		t.slots, t.seed = make([]uint32, 256), maphash.MakeSeed()
	}
	for _, l := range t.labels {
		t.slots[l.slot] = 0
	}
	t.labels = t.labels[:0]
}

// slot returns where name is, or where it would go.
func (t *labelTable) slot(name string) uint32 {
	mask := uint32(len(t.slots) - 1)
	i := uint32(maphash.String(t.seed, name)) & mask
	for t.slots[i] != 0 && t.labels[t.slots[i]-1].name != name {
		i = (i + 1) & mask
	}
	return i
}

// add reports whether the label is new.
func (t *labelTable) add(name string, offset uint32) bool {
	if 2*len(t.labels) >= len(t.slots) {
		t.slots = make([]uint32, 2*len(t.slots))
		for i := range t.labels {
			t.labels[i].slot = t.slot(t.labels[i].name)
			t.slots[t.labels[i].slot] = uint32(i + 1)
		}
	}
	slot := t.slot(name)
	if t.slots[slot] != 0 {
		return false
	}
	t.labels = append(t.labels, label{name, offset, slot})
	t.slots[slot] = uint32(len(t.labels))
	return true
}

func (t *labelTable) find(name string) (offset uint32, ok bool) {
	if index := t.slots[t.slot(name)]; index != 0 {
		return t.labels[index-1].offset, true
	}
	return 0, false
}

func (t *labelTable) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, l := range t.labels {
			if !yield(l.name) {
				return
			}
		}
	}
}
