package bundle

import (
	"hash/crc32"
	"sync"
)

// extracted is global because the system's loader is: a library is loaded once for all runtimes, and never unloaded.
var extracted struct {
	sync.Mutex
	paths map[nativeKey]string
}

type nativeKey struct {
	name     string
	size     int
	checksum uint32
}

// NativePath returns a path at which the system's loader finds one of the bundle's shared objects, or nothing.
func (b *Bundle) NativePath(name string) (string, error) {
	data := b.Find(Native, name)
	if data == nil {
		return "", nil
	}
	key := nativeKey{name: name, size: len(data)}
	if b.Executable == "" { // The process may have other bundles.
		key.checksum = crc32.ChecksumIEEE(data)
	}
	extracted.Lock()
	defer extracted.Unlock()
	if path, ok := extracted.paths[key]; ok {
		return path, nil
	}
	path, err := extract(name, data)
	if err == nil {
		if extracted.paths == nil {
			extracted.paths = map[nativeKey]string{}
		}
		extracted.paths[key] = path
	}
	return path, err
}
