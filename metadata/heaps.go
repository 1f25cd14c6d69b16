package metadata

import (
	"bytes"
	"fmt"
	"unsafe"
)

// A GUID is in the byte order of the file: its first three fields are little-endian.
type GUID [16]byte

// String returns the GUID in its usual form, without braces.
func (g GUID) String() string {
	return fmt.Sprintf("%08X-%04X-%04X-%X-%X", le.Uint32(g[:]), le.Uint16(g[4:]), le.Uint16(g[6:]), g[8:10], g[10:])
}

// StringAt returns the string at an offset of the #Strings heap. It is not
// copied, so in a sound file a NUL byte follows it in memory.
func (f *File) StringAt(offset uint32) string {
	if uint64(offset) >= uint64(len(f.strings)) {
		return ""
	}
	return cString(f.strings[offset:])
}

// BlobAt returns the blob at an offset of the #Blob heap, without its length.
func (f *File) BlobAt(offset uint32) []byte {
	blob, _ := blobAt(f.blobs, offset)
	return blob
}

// GUIDAt returns an entry of the #GUID heap. The first has index 1.
func (f *File) GUIDAt(index uint32) GUID {
	if uint64(index-1) >= uint64(len(f.guids)/16) {
		return GUID{}
	}
	return GUID(f.guids[(index-1)*16:])
}

// UserString returns the literal that the operand of ldstr names, as
// little-endian UTF-16 that may hold unpaired surrogates.
func (f *File) UserString(t Token) (utf16 []byte, ok bool) {
	if t.Table() != TableUserString {
		return nil, false
	}
	blob, ok := blobAt(f.userStrings, t.Row())
	return blob[:len(blob)&^1], ok // without the final flag byte (II.24.2.4)
}

func blobAt(heap []byte, offset uint32) (blob []byte, ok bool) {
	if uint64(offset) >= uint64(len(heap)) {
		return nil, false
	}
	heap = heap[offset:]
	size, n := Uint(heap)
	end := n + int(size)
	if n == 0 || end > len(heap) {
		return nil, false
	}
	return heap[n:end:end], true
}

// cString returns b up to its first NUL, without copying.
func cString(b []byte) string {
	if end := bytes.IndexByte(b, 0); end >= 0 {
		b = b[:end]
	}
	return unsafe.String(unsafe.SliceData(b), len(b))
}
