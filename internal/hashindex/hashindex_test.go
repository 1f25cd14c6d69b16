package hashindex_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/cil/cil/internal/hashindex"
)

func TestAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var index hashindex.Index
		for range 2 {
			var items []int
			want := map[int]uint32{}
			index.Reserve(rapid.IntRange(0, 300).Draw(t, "room"))
			for _, key := range rapid.SliceOfN(rapid.IntRange(0, 2000), 200, 900).Draw(t, "keys") {
				hash := uint64(key % 97) // many collide
				got, found := index.Find(hash, func(item uint32) bool { return items[item] == key })
				if item, known := want[key]; found != known || got != item {
					t.Fatalf("Find(%d) = %d, %v; want %d, %v", key, got, found, item, known)
				}
				if !found {
					want[key] = uint32(len(items))
					index.Add(hash, want[key])
					items = append(items, key)
				}
			}
			index.Reset()
		}
	})
}
