package metadata

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
)

// A DebugEntry is an entry of the PE debug directory.
type DebugEntry struct {
	Timestamp    uint32
	Major, Minor uint16
	Type         uint32
	Data         []byte // nil if it is not in the file
}

// The types of debug entry that lead to a portable PDB.
const (
	DebugCodeView    = 2
	DebugEmbeddedPDB = 17
)

// maxInflated limits the size of an embedded PDB or source file.
const maxInflated = 1 << 29

// ErrNoPDB reports that a module has no portable PDB: none at all, a Windows
// one, or one left from another build.
var ErrNoPDB = errors.New("no matching portable PDB")

// DebugEntries returns the debug directory, as far as the file holds it.
func (f *File) DebugEntries() []DebugEntry {
	const entrySize = 28
	directory := f.PE.Directories[DirectoryDebug]
	b := f.At(directory.RVA)
	var entries []DebugEntry
	for b = b[:min(uint64(len(b)), uint64(directory.Size))]; len(b) >= entrySize; b = b[entrySize:] {
		entry := DebugEntry{Timestamp: le.Uint32(b[4:]), Major: le.Uint16(b[8:]), Minor: le.Uint16(b[10:]), Type: le.Uint32(b[12:])}
		if size, start := uint64(le.Uint32(b[16:])), uint64(le.Uint32(b[24:])); start+size <= uint64(len(f.data)) {
			entry.Data = f.data[start : start+size]
		}
		entries = append(entries, entry)
	}
	return entries
}

// OpenPDB returns the module's portable PDB: the embedded one, or else the one
// beside [File.Path] that was built with it. If there is none, the error is
// [ErrNoPDB]. The caller closes the PDB.
func (f *File) OpenPDB() (*PDB, error) {
	const codeViewPath = 24 // after "RSDS", a GUID and an age
	var codeView []byte
	for _, entry := range f.DebugEntries() {
		switch {
		case entry.Type == DebugEmbeddedPDB:
			return f.embeddedPDB(entry.Data)
		case entry.Type == DebugCodeView && len(entry.Data) >= codeViewPath && !bytes.Contains(entry.Data, []byte(".ni.pdb")):
			codeView = entry.Data
		}
	}
	if codeView == nil || f.Path == "" {
		return nil, ErrNoPDB
	}
	// Only the last part of the recorded path counts: a file must not choose what is opened elsewhere.
	recorded := cString(codeView[codeViewPath:])
	recorded = recorded[strings.LastIndexAny(recorded, `/\`)+1:]
	paths := []string{strings.TrimSuffix(f.Path, filepath.Ext(f.Path)) + ".pdb"}
	if strings.HasSuffix(recorded, ".pdb") && filepath.IsLocal(recorded) {
		paths = append(paths, filepath.Join(filepath.Dir(f.Path), recorded))
	}
	for _, path := range paths {
		pdb, err := Open(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotAssembly):
		case err != nil:
			return nil, err
		case bytes.HasPrefix(pdb.pdbStream, codeView[4:20]):
			return &PDB{pdb}, nil
		default:
			_ = pdb.Close() // it is of another build
		}
	}
	return nil, ErrNoPDB
}

func (f *File) embeddedPDB(b []byte) (*PDB, error) {
	if len(b) < 8 || string(b[:4]) != "MPDB" {
		return nil, damaged("embedded PDB", f.offsetOf(b), "bad header")
	}
	data, err := inflate(b[8:], le.Uint32(b[4:]))
	if err != nil {
		return nil, damaged("embedded PDB", f.offsetOf(b), "%v", err)
	}
	pdb, err := ParsePDB(data)
	if err != nil {
		return nil, fmt.Errorf("embedded PDB: %w", err)
	}
	return pdb, nil
}

func inflate(compressed []byte, size uint32) ([]byte, error) {
	if size > maxInflated {
		return nil, fmt.Errorf("%d bytes is over the limit of %d", size, maxInflated)
	}
	return io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(compressed)), int64(size)))
}
