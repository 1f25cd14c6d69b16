package threading

import (
	"encoding/hex"
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/vm"
)

// A named mutex is an ordinary one, whose owner also holds a lock on a file.
// That keeps out the user's other processes, if cil runs them.
type namedMutex struct {
	path     string
	presence *os.File // every process that has the mutex open holds a shared lock on it
	lock     *os.File // its owner's holds an exclusive one, and leaves the file empty only by releasing it
	handles  int
}

func (n *Natives) createMutex(c *vm.Call) {
	o, created := &waitable{kind: mutex}, true
	if name := qcall.UTF16(c.Ptr(1)); name != "" {
		o, created = n.openNamed(c, name)
	}
	if created && c.Bool(0) {
		n.waits.wait(c.Thread, waitRequest{objects: []*waitable{o}, milliseconds: -1, trivial: true})
	}
	if n.setErrno(c.Thread, 0); !created {
		n.setErrno(c.Thread, errorAlreadyExists)
	}
	c.ReturnPtr(n.signals.add(o))
}

func (n *Natives) openMutex(c *vm.Call) {
	o, created := n.openNamed(c, qcall.UTF16(c.Ptr(0)))
	if created {
		n.closeNamed(o)
		n.setErrno(c.Thread, errorFileNotFound)
		return
	}
	c.ReturnPtr(n.signals.add(o))
}

func (n *Natives) openNamed(c *vm.Call, name string) (o *waitable, created bool) {
	var err error
	c.Blocking(func() {
		n.namedLock.Lock()
		defer n.namedLock.Unlock()
		var path string
		if path, err = mutexPath(name); err != nil {
			return
		}
		if o = n.named[path]; o == nil {
			o = &waitable{kind: mutex, named: &namedMutex{path: path}}
			if created, err = o.named.open(); err != nil {
				return
			}
			n.named[path] = o
		}
		o.named.handles++
	})
	if err != nil {
		c.Throw("System.IO.IOException", "Cannot open the mutex '%s': %v", name, err)
	}
	return o, created
}

func mutexPath(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder, digest := filepath.Join(cache, "cil-mutexes"), fnv.New128a()
	digest.Write([]byte(strings.TrimPrefix(name, `Local\`)))
	return filepath.Join(folder, hex.EncodeToString(digest.Sum(nil))), os.MkdirAll(folder, 0o700)
}

func (m *namedMutex) open() (created bool, err error) {
	for {
		if m.presence, err = os.OpenFile(m.path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
			return false, err
		}
		created = tryLockFile(m.presence)
		if err = shareFile(m.presence); err != nil {
			return false, errors.Join(err, m.presence.Close())
		}
		if isAt(m.presence, m.path) {
			break
		}
		_ = m.presence.Close() // Its last user has just removed it.
	}
	if m.lock, err = os.OpenFile(m.path+".lock", os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return false, errors.Join(err, m.presence.Close())
	}
	if created && tryLockFile(m.lock) {
		m.release() // A process that died may have left its mark.
	}
	return created, nil
}

func isAt(file *os.File, path string) bool {
	opened, err1 := file.Stat()
	named, err2 := os.Stat(path)
	return err1 == nil && err2 == nil && os.SameFile(opened, named)
}

// closeNamed drops a handle. Failing to tidy up harms nobody.
func (n *Natives) closeNamed(o *waitable) {
	n.namedLock.Lock()
	defer n.namedLock.Unlock()
	m := o.named
	if m.handles--; m.handles > 0 {
		return
	}
	delete(n.named, m.path)
	if tryLockFile(m.presence) {
		_, _ = os.Remove(m.path+".lock"), os.Remove(m.path)
	}
	_, _ = m.lock.Close(), m.presence.Close()
}

// acquire takes the file's lock, by polling until a time unless that is zero, and returns the result of the wait.
func (m *namedMutex) acquire(t *vm.Thread, limit time.Time, interruptible bool) int {
	const pollMilliseconds = 5
	for !tryLockFile(m.lock) {
		if !limit.IsZero() && time.Now().After(limit) {
			return waitTimeout
		}
		t.NewWakeup().Sleep(pollMilliseconds, interruptible)
	}
	info, err := m.lock.Stat()
	_ = m.lock.Truncate(1) // Only the report of abandonment depends on it.
	if err == nil && info.Size() > 0 {
		return waitAbandoned
	}
	return waitSignalled
}

func (m *namedMutex) release() {
	_ = m.lock.Truncate(0) // As above.
	unlockFile(m.lock)
}

// waitNamed follows a first entry to the mutex in this process by taking it from the others.
func (s *waitSet) waitNamed(t *vm.Thread, r waitRequest) int {
	if len(r.objects) > 1 {
		t.Throw("System.PlatformNotSupportedException", "A wait for several handles cannot include a named mutex.")
	}
	o, limit := r.objects[0], time.Time{}
	if r.milliseconds >= 0 {
		limit = time.Now().Add(time.Duration(r.milliseconds) * time.Millisecond)
	}
	here := s.waitHere(t, r)
	if here == waitTimeout || o.count > 1 {
		return here
	}
	there := waitTimeout
	defer func() {
		if o.locked = there != waitTimeout; !o.locked {
			s.signal(t, o, 1)
		}
	}()
	if there = o.named.acquire(t, limit, !r.trivial); there == waitTimeout {
		return waitTimeout
	}
	return here | there
}
