package bundle_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/image"
)

func sample() []bundle.Item {
	return []bundle.Item{
		{Kind: bundle.Program, Name: "app.dll", Data: []byte("MZ")},
		{Kind: bundle.Property, Name: "Empty"},
		{Kind: bundle.Code, Name: "v1.0.0", Data: new(image.Image).Encode()},
	}
}

func TestRoundTrip(t *testing.T) {
	b, err := bundle.Parse(bundle.Encode(sample()))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sample(), b.Items, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	if im, err := b.Image(bundle.Version); im != nil || err != nil {
		t.Errorf("got %v, %v; want no code from another version of cil", im, err)
	}
}
