// Package codecache keeps compiled code between runs, in the user's cache folder.
//
// An entry is one image in one file, which is only ever replaced whole, so
// processes need no locks. Nothing here fails a run: trouble costs only speed.
package codecache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Folder is a cache.
type Folder struct {
	Path  string
	Limit int64 // in bytes
}

const (
	defaultLimit = 512 << 20
	entrySuffix  = ".code"
	unfinished   = "unfinished-" // begins the name of an entry that is being written
	// abandonedAfter is the age at which an unfinished entry must have lost its writer.
	abandonedAfter = 10 * time.Minute
	// touchAfter is how coarsely the time of an entry's last use is kept.
	touchAfter = time.Hour
)

// Default returns the user's cache. CIL_CACHE moves it, and CIL_CACHE_MB bounds it.
func Default() (Folder, error) {
	f := Folder{Path: os.Getenv("CIL_CACHE"), Limit: defaultLimit}
	if text := os.Getenv("CIL_CACHE_MB"); text != "" {
		megabytes, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return f, fmt.Errorf("CIL_CACHE_MB is not a number of megabytes: %q", text)
		}
		f.Limit = int64(megabytes) << 20
	}
	if f.Path == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			return f, fmt.Errorf("there is no folder for the cache: %w", err)
		}
		f.Path = filepath.Join(caches, "cil")
	}
	var err error
	f.Path, err = filepath.Abs(f.Path) // The program may change its working folder.
	return f, err
}

// Entry is a file of the cache.
type Entry struct {
	Name     string // of the program, or of the class library
	Size     int64
	LastUsed time.Time // to within an hour
	path     string
}

// Entries lists the cache, the most recently used first.
func (f Folder) Entries() ([]Entry, error) {
	entries, _, err := f.list()
	return entries, err
}

// list also returns the entries that are, or were, being written. It ignores files that are not ours.
func (f Folder) list() (entries, partial []Entry, err error) {
	files, err := os.ReadDir(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, file := range files {
		stem, isOurs := strings.CutSuffix(file.Name(), entrySuffix)
		info, err := file.Info()
		dash := strings.LastIndexByte(stem, '-')
		if !isOurs || err != nil || !info.Mode().IsRegular() || dash < 0 {
			continue
		}
		entry := Entry{stem[:dash], info.Size(), info.ModTime(), filepath.Join(f.Path, file.Name())}
		if len(stem)-dash-1 == keyDigits {
			entries = append(entries, entry)
		} else if strings.HasPrefix(stem, unfinished) {
			partial = append(partial, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.LastUsed.Compare(a.LastUsed) })
	return entries, partial, err
}

// Clear removes every entry. Programs that are running are not disturbed.
func (f Folder) Clear() error {
	entries, partial, err := f.list()
	for _, entry := range append(entries, partial...) {
		if failure := os.Remove(entry.path); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// trim removes the entries that were used longest ago, until the rest fit.
func (f Folder) trim() {
	entries, partial, _ := f.list() // What cannot be listed or removed stays.
	var total int64
	for _, entry := range entries {
		if total+entry.Size > f.Limit {
			_ = os.Remove(entry.path)
		} else {
			total += entry.Size
		}
	}
	for _, entry := range partial {
		if time.Since(entry.LastUsed) > abandonedAfter {
			_ = os.Remove(entry.path)
		}
	}
}

// write replaces an entry. It does not wait for the disk: after a crash, the checksum tells.
func (f Folder) write(name string, data []byte) error {
	if int64(len(data)) > f.Limit {
		return fmt.Errorf("%d KB of code do not fit in the cache: raise CIL_CACHE_MB", len(data)>>10)
	}
	if err := os.MkdirAll(f.Path, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(f.Path, unfinished+"*"+entrySuffix) // private to its owner
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		// Replacing a file by a rename makes some file systems flush the new one first.
		_ = os.Remove(filepath.Join(f.Path, name))
		err = os.Rename(file.Name(), filepath.Join(f.Path, name))
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	f.trim()
	return nil
}
