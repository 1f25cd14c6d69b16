package metadata_test

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cil/cil/metadata"
)

// The examples of ECMA-335 II.23.2.
func TestCompressedIntegers(t *testing.T) {
	for v, want := range map[uint32]string{3: "\x03", 0x80: "\x80\x80", 0x2E57: "\xAE\x57", 0x4000: "\xC0\x00\x40\x00", 0x1FFFFFFF: "\xDF\xFF\xFF\xFF"} {
		expect(t, "unsigned", string(metadata.AppendUint(nil, v)), want)
	}
	for v, want := range map[int32]string{3: "\x06", -3: "\x7B", 64: "\x80\x80", -64: "\x01", -8192: "\x80\x01", -268435456: "\xC0\x00\x00\x01"} {
		expect(t, "signed", string(metadata.AppendInt(nil, v)), want)
	}
	rapid.Check(t, func(t *rapid.T) {
		signed, unsigned := rapid.Int32Range(-1<<28, 1<<28-1).Draw(t, "signed"), rapid.Uint32Max(metadata.MaxUint).Draw(t, "unsigned")
		r := metadata.NewSigReader(metadata.AppendUint(metadata.AppendInt(nil, signed), unsigned))
		if r.Int() != signed || r.Uint() != unsigned || r.Err() != nil {
			t.Fatal("not read back")
		}
	})
}

func TestBadSignatures(t *testing.T) {
	for blob, want := range map[string]string{
		"\x15\x12\x05\xDF\xFF\xFF\xFF":           "signature at offset 0x7: count exceeds the bytes that remain",
		"\x12\x07":                               "signature at offset 0x2: bad type token",
		"\x1D":                                   "signature at offset 0x1: ends early",
		strings.Repeat("\x1D", 100_000) + "\x08": "signature at offset 0x3e9: nested too deeply",
	} {
		if _, err := metadata.ParseTypeSig([]byte(blob)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzTypeSig(f *testing.F) {
	f.Add([]byte("\x15\x12\x05\x02\x14\x08\x02\x01\x03\x02\x00\x7B\x1B\x05\x02\x01\x1F\x09\x0E\x41\x13\x00"))
	f.Fuzz(func(t *testing.T, blob []byte) {
		r := metadata.NewSigReader(blob)
		skipped := r.SkipType()
		sig, err := metadata.ParseTypeSig(blob)
		if err != nil {
			return
		}
		encoded := sig.Append(nil)
		again, err := metadata.ParseTypeSig(encoded)
		if err != nil || !bytes.Equal(again.Append(nil), encoded) || r.Err() == nil && len(skipped) < len(encoded) {
			t.Fatalf("% X became % X (%v)", blob, encoded, err)
		}
	})
}
