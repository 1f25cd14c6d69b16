package aot

import (
	"bytes"
	"errors"
	"io"

	"github.com/cil/cil/internal/bundle"
)

// WriteExecutable writes a copy of the running executable that runs a bundle.
func WriteExecutable(w io.Writer, payload []byte) error {
	self, err := bundle.OpenExecutable()
	if err != nil {
		return err
	}
	info, err := self.Stat()
	var data []byte
	if err == nil {
		data = make([]byte, info.Size())
		_, err = io.ReadFull(self, data)
	}
	if err := errors.Join(err, self.Close()); err != nil {
		return err
	}
	data = withoutSymbols(data)
	if err := bundle.Mark(data); err != nil {
		return err
	}
	for _, part := range [...][]byte{data, make([]byte, -len(data)&(bundle.Alignment-1)), payload} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// withoutSymbols cuts a 64-bit little-endian ELF file down to its segments. It leaves any other alone.
func withoutSymbols(data []byte) []byte {
	const (
		segmentsOffset, sectionsOffset        = 0x20, 0x28 // in the file's header
		segmentSize, segmentCount             = 0x36, 0x38
		sectionCount, headerSize              = 0x3C, 0x40
		offsetInFile, sizeInFile       uint64 = 0x08, 0x20 // in a segment's
	)
	if !bytes.HasPrefix(data, []byte("\x7FELF\x02\x01")) {
		return data
	}
	var end uint64
	for i := range uint64(le.Uint16(data[segmentCount:])) {
		segment := data[le.Uint64(data[segmentsOffset:])+i*uint64(le.Uint16(data[segmentSize:])):]
		end = max(end, le.Uint64(segment[offsetInFile:])+le.Uint64(segment[sizeInFile:]))
	}
	le.PutUint64(data[sectionsOffset:], 0)
	clear(data[sectionCount:headerSize])
	return data[:end]
}
