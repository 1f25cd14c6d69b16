package bundle_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/cil/cil/internal/bundle"
)

// Whatever parses must keep its items when it is encoded again.
func FuzzParse(f *testing.F) {
	f.Add(bundle.Encode([]bundle.Item{
		{Kind: bundle.Program, Name: "app.dll", Data: []byte("MZ")},
		{Kind: bundle.Property, Name: "empty"},
	}))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := bundle.Parse(data)
		if err != nil {
			return
		}
		second, err := bundle.Parse(bundle.Encode(first.Items))
		same := func(a, b bundle.Item) bool {
			return a.Kind == b.Kind && a.Name == b.Name && bytes.Equal(a.Data, b.Data)
		}
		if err != nil || !slices.EqualFunc(first.Items, second.Items, same) {
			t.Fatalf("%v became %v (%v)", first.Items, second, err)
		}
	})
}
