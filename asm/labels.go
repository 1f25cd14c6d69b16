package asm

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"

	"github.com/cil/cil/internal/hashindex"
)

// A labelTable maps the labels of one method to offsets. Disassemblers label every instruction
// with its offset, so labels tend to come in rising order. While they do, none can be a repeat
// and a binary search finds any, and nothing is hashed.
type labelTable struct {
	labels []label
	hashed bool
	index  hashindex.Index
	seed   maphash.Seed
}

type label struct {
	name   string
	offset uint32
}

func (t *labelTable) reset() {
	if t.hashed {
		t.index.Reset()
	}
	t.labels, t.hashed = t.labels[:0], false
}

// add reports whether the label is new.
func (t *labelTable) add(name string, offset uint32) bool {
	if count := len(t.labels); !t.hashed && count > 0 && name <= t.labels[count-1].name {
		t.hashed, t.seed = true, maphash.MakeSeed()
		for i, l := range t.labels {
			t.index.Add(maphash.String(t.seed, l.name), uint32(i))
		}
	}
	if t.hashed {
		if _, taken := t.find(name); taken {
			return false
		}
		t.index.Add(maphash.String(t.seed, name), uint32(len(t.labels)))
	}
	t.labels = append(t.labels, label{name, offset})
	return true
}

func (t *labelTable) find(name string) (offset uint32, ok bool) {
	var i int
	if t.hashed {
		var item uint32
		item, ok = t.index.Find(maphash.String(t.seed, name), func(i uint32) bool { return t.labels[i].name == name })
		i = int(item)
	} else {
		i, ok = slices.BinarySearchFunc(t.labels, name, func(l label, name string) int { return strings.Compare(l.name, name) })
	}
	if !ok {
		return 0, false
	}
	return t.labels[i].offset, true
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
