package metadata

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"

	"github.com/cil/cil/internal/mapfile"
)

// A File is a module, or a portable PDB, opened for reading. It is safe for
// concurrent use. Its fields must not be modified.
type File struct {
	Path                     string // as given to Open; empty after Parse
	PE                       PEHeader
	CLI                      CLIHeader
	RuntimeVersion           string // of the metadata root, such as "v4.0.30319"
	Streams                  []Stream
	TablesMajor, TablesMinor uint8

	data                               []byte
	mapped                             fs.FileInfo
	strings, blobs, guids, userStrings []byte
	pdbStream                          []byte
	tables                             [NumTables]table
	lazyIndexes
}

// A Stream is a heap, or the tables (ECMA-335 II.24.2.2).
type Stream struct {
	Name string
	Data []byte
}

const metadataSignature = "BSJB"

// Open maps a file into memory and parses its headers. The file must not be
// rewritten in place until it is closed.
func Open(path string) (*File, error) {
	data, mapped, err := mapfile.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, data: data, mapped: mapped}
	if err := f.parse(); err != nil {
		_ = f.Close() // the parse error is the one to report
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Parse reads the headers of a PE image or portable PDB. The File keeps data,
// which must not change afterwards.
func Parse(data []byte) (*File, error) {
	f := &File{data: data}
	if err := f.parse(); err != nil {
		return nil, err
	}
	return f, nil
}

// Close unmaps a file from [Open]. The File, and every string and slice that
// came from it, must not be used afterwards. A File that is never closed stays mapped.
func (f *File) Close() error {
	if f.mapped == nil {
		return nil
	}
	data := f.data
	*f = File{Path: f.Path}
	return os.NewSyscallError("unmap", mapfile.Unmap(data))
}

// IsMapped reports whether Bytes is the file at Path itself, and not a copy.
func (f *File) IsMapped() bool { return f.mapped != nil }

// Stat describes the file as it was when it was mapped, whatever Path leads to now. It returns nil for a copy.
func (f *File) Stat() fs.FileInfo { return f.mapped }

// Bytes returns the whole file.
func (f *File) Bytes() []byte { return f.data }

func (f *File) parse() error {
	if bytes.HasPrefix(f.data, []byte(metadataSignature)) {
		return f.parseRoot(f.data)
	}
	if err := f.parsePE(); err != nil {
		return err
	}
	root, err := f.directory("metadata", f.CLI.Metadata)
	if err != nil {
		return err
	}
	return f.parseRoot(root)
}

// parseRoot reads the metadata root and stream headers (ECMA-335 II.24.2.1).
func (f *File) parseRoot(root []byte) error {
	const fixedSize = 20
	if len(root) < fixedSize || string(root[:4]) != metadataSignature {
		return damaged("metadata root", f.offsetOf(root), "no %s signature", metadataSignature)
	}
	length := le.Uint32(root[12:])
	if uint64(length) > uint64(len(root)-fixedSize) {
		return damaged("metadata root", f.offsetOf(root), "a version of %d bytes does not fit", length)
	}
	f.RuntimeVersion = cString(root[16 : 16+length])
	count, rest := le.Uint16(root[18+length:]), root[fixedSize+length:]
	f.Streams = make([]Stream, 0, min(count, 8))
	for range count {
		if len(rest) < 12 {
			return damaged("stream header", f.offsetOf(rest), "past the end of the metadata")
		}
		offset, size := uint64(le.Uint32(rest)), uint64(le.Uint32(rest[4:]))
		name := cString(rest[8:min(len(rest), 8+32)])
		if offset+size > uint64(len(root)) {
			return damaged("stream header", f.offsetOf(rest), "stream %q runs past the end of the metadata", name)
		}
		f.Streams = append(f.Streams, Stream{name, root[offset : offset+size]})
		rest = rest[min(len(rest), 8+(len(name)+4)&^3):]
	}
	return f.bindStreams(f.offsetOf(root))
}

func (f *File) bindStreams(rootOffset int) error {
	var tables []byte
	allWide := false
	for _, s := range f.Streams {
		switch s.Name {
		case "#~", "#-":
			tables = s.Data
		case "#Strings":
			f.strings = s.Data
		case "#Blob":
			f.blobs = s.Data
		case "#GUID":
			f.guids = s.Data
		case "#US":
			f.userStrings = s.Data
		case "#Pdb":
			f.pdbStream = s.Data
		case "#JTD": // marks a minimal delta; obfuscators add it too
			allWide = true
		}
	}
	if tables == nil {
		return damaged("metadata root", rootOffset, "no table stream")
	}
	return f.parseTables(tables, allWide)
}
