package engine

import "os"

// Snapshots is what an Engine has besides if another process can take over its memory, at the same address.
type Snapshots interface {
	// Base returns the address of the engine's memory.
	Base() uintptr
	// Snapshot returns views of that memory. Nothing else is using the engine.
	Snapshot() Snapshot
	// Restore fills an engine that has done nothing yet. codeAt serves CodeAt for the restored code.
	Restore(s Snapshot, codeAt func(address uintptr) *Code) error
	// Adopt returns a description of restored code, as Install would have.
	Adopt(code Code) *Code
	// TablesOf returns as much of an Object's Body as adopted code needs.
	TablesOf(body []byte) []byte
}

// Snapshot is an engine's memory.
type Snapshot struct {
	Stubs, Code, Data Pages
	EntryIDs          []int32
}

// Pages are bytes that, if there is a File, can also be mapped from it. There they fill whole pages, ending in zeros.
type Pages struct {
	Bytes  []byte
	File   *os.File
	Offset int64
}
