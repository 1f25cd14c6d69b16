package image_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/image"
)

func sample() *image.Image {
	return &image.Image{
		Header: image.Header{Base: 1 << 40, IsLinked: true},
		Links:  []image.Link{{Kind: image.LinkSlot, Type: 3, Of: 4}},
		Linked: image.Linked{Code: []byte{0xC3}, Roots: []uint32{8, 16}},
	}
}

func TestRoundTrip(t *testing.T) {
	want := sample()
	got, err := image.Decode(want.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Header, got.Header) + cmp.Diff(want.Links, got.Links) + cmp.Diff(want.Linked, got.Linked); diff != "" {
		t.Error(diff)
	}
	if offset := got.OffsetOf(got.Code); offset == 0 || offset%image.PageSize != 0 {
		t.Errorf("the code is at %d, where it cannot be mapped", offset)
	}
}

func TestEveryChangedByteIsNoticed(t *testing.T) {
	data := sample().Encode()
	for i := range data {
		data[i] ^= 1
		if _, err := image.Decode(data); err == nil && image.Check(data) == nil {
			t.Fatalf("a change of byte %d went unnoticed", i)
		}
		data[i] ^= 1
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		im, err := image.Decode(data)
		if err != nil {
			return
		}
		if image.Check(im.Encode()) != nil {
			t.Error("what was decoded does not encode")
		}
	})
}
