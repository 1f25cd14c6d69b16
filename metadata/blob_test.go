package metadata_test

import (
	"testing"

	"github.com/cil/cil/metadata"
)

// FuzzBlobs covers the blobs that are not types. What decodes must have taken no more room than the blob could fill.
func FuzzBlobs(f *testing.F) {
	f.Add([]byte("\x2A\x07\x01\x04\x01"))                               // an array's marshalling
	f.Add([]byte(".\x01\x01P\x07\x01\x54\x02\x01A\x01"))                // a permission set
	f.Add([]byte("\x53\x1D\x51\x01F\x02\x00\x00\x00\x0E\x01x\x02\x01")) // a named argument
	f.Add([]byte("\x53\x1D\x08\x01F\xFE\xFF\xFF\x7F"))                  // one with a false count
	f.Add([]byte("\x07\x02\x08\x45\x10\x0E"))                           // locals
	file, err := metadata.Parse(reorderedRoot())
	if err != nil {
		f.Fatal(err)
	}
	anyEnum := func(metadata.Token, string) (metadata.ElementType, error) { return metadata.ElemI4, nil }
	f.Fuzz(func(t *testing.T, blob []byte) {
		_, _ = metadata.ParseMarshal(blob)
		permissions, _ := file.DecodePermissionSet(blob, anyEnum)
		method, _ := metadata.ParseMethodSig(blob)
		locals, _ := metadata.ParseLocalsSig(blob)
		cursor := file.NewAttributeCursor(blob, anyEnum)
		cursor.Named()
		rest, _ := cursor.Rest()
		if n := max(len(permissions), len(method.Params), len(locals), len(rest)); n > len(blob) {
			t.Errorf("% X gave %d items", blob, n)
		}
	})
}
