package bundle

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cil/cil/internal/safefile"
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
	data, place := b.Find(Native, name), extract
	if data == nil {
		data, place = b.Find(NativeInFolder, name), b.unpackFolder
	}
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
	path, err := place(name, data)
	if err == nil {
		if extracted.paths == nil {
			extracted.paths = map[nativeKey]string{}
		}
		extracted.paths[key] = path
	}
	return path, err
}

func (b *Bundle) unpackFolder(name string, _ []byte) (string, error) {
	return unpack(name, slices.DeleteFunc(slices.Clone(b.Items), func(item Item) bool { return item.Kind != NativeInFolder }))
}

// unpack writes items to the user's cache folder, once for each content, and returns the path of the one with a name.
func unpack(name string, items []Item) (string, error) {
	caches, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to unpack %s into: %w", name, err)
	}
	digest := sha256.New()
	for _, item := range items {
		if !filepath.IsLocal(item.Name) {
			return "", ErrDamaged
		}
		digest.Write(item.Data)
	}
	folder := filepath.Join(caches, "cil", "native", fmt.Sprintf("%x", digest.Sum(nil)))
	for _, item := range items {
		path := filepath.Join(folder, item.Name)
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, item.Data) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
		if err := safefile.Write(path, item.Data); err != nil {
			return "", err
		}
	}
	return filepath.Join(folder, name), nil
}
