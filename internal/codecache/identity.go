package codecache

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
)

// An assembly is known by its SHA-256. Hashing the class library takes longer than
// most programs run, so a digest is remembered for as long as its file's stamp stays the same.

// settled is how long ago a file must have changed for its next change to get another stamp, on any file system.
const settled = 2 * time.Second

// identities is what a run has learnt of its files.
type identities struct {
	mu    sync.Mutex
	read  map[string]image.Stamp   // the files that were identified, as they were then
	moved map[[32]byte]image.Stamp // by digest: the new stamps of files whose contents are the same
}

func newIdentities() *identities {
	return &identities{read: map[string]image.Stamp{}, moved: map[[32]byte]image.Stamp{}}
}

// identify is a vm.Storage's.
func (x *identities) identify(m *types.Module, _ image.Role, known image.Identity) image.Identity {
	var stamp image.Stamp
	// What was assembled from text is not mapped, and depends on more than its own file.
	if info := m.File().Stat(); info != nil {
		stamp = x.trust(m.Path, stampOfInfo(info))
	}
	return x.identity(stamp, known, m.File().Bytes)
}

// libraryIsCurrent checks an image against the class library's folder, and opens no file whose stamp it knows.
func (x *identities) libraryIsCurrent(im *image.Image, folder string) bool {
	return !slices.ContainsFunc(im.Modules, func(m image.Module) bool {
		if m.Role != image.Library {
			return false
		}
		path := filepath.Join(folder, im.ModuleName(&m)+".dll")
		contents := func() []byte {
			data, _ := os.ReadFile(path) // A failure gives another digest.
			return data
		}
		stamp, _ := stampOf(path) // Zero is never trusted.
		return x.identity(x.trust(path, stamp), m.Identity, contents).Digest != m.Digest
	})
}

// trust notes a file's stamp and returns it, or zero if the file could change and keep it.
func (x *identities) trust(path string, stamp image.Stamp) image.Stamp {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, seen := x.read[path]; !seen {
		x.read[path] = stamp
	}
	if time.Since(time.Unix(0, int64(stamp.Changed))) <= settled {
		return image.Stamp{}
	}
	return stamp
}

func (x *identities) identity(stamp image.Stamp, known image.Identity, contents func() []byte) image.Identity {
	isTrusted := stamp != image.Stamp{}
	if isTrusted && stamp == known.Stamp {
		return known
	}
	identity := image.Identity{Stamp: stamp, Digest: sha256.Sum256(contents())}
	if isTrusted && identity.Digest == known.Digest {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.moved[identity.Digest] = stamp
	}
	return identity
}

// restamp gives an image the new stamps of files that were only copied or touched, and reports whether there are any.
func (x *identities) restamp(im *image.Image) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.moved) == 0 || x.changedLocked() {
		return false
	}
	im.Modules = slices.Clone(im.Modules)
	for i := range im.Modules {
		if stamp, ok := x.moved[im.Modules[i].Digest]; ok {
			im.Modules[i].Stamp = stamp
		}
	}
	return true
}

// filesChanged reports whether an assembly has been rewritten since it was identified, and so perhaps under the compiler.
func (x *identities) filesChanged() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.changedLocked()
}

func (x *identities) changedLocked() bool {
	for path, then := range x.read {
		if now, _ := stampOf(path); now != then {
			return true
		}
	}
	return false
}
