package dotnet

import (
	"slices"
	"strings"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/vm"
)

// environment holds a runtime's variables, which are not the process's.
type environment struct {
	sync.Mutex
	entries []string // "name=value"; nil until the first change
}

// variables returns the entries, which must not be changed.
func (l *Library) variables() []string {
	l.environment.Lock()
	defer l.environment.Unlock()
	if l.environment.entries == nil {
		return l.rt.Config.Env
	}
	return l.environment.entries
}

func indexOfVariable(entries []string, name string) int {
	return slices.IndexFunc(entries, func(entry string) bool {
		return len(entry) > len(name) && entry[len(name)] == '=' && strings.HasPrefix(entry, name)
	})
}

func (l *Library) getenv(name string) (value string, ok bool) {
	entries := l.variables()
	if i := indexOfVariable(entries, name); i >= 0 && name != "" && !strings.Contains(name, "=") {
		return entries[i][len(name)+1:], true
	}
	return "", false
}

func (l *Library) setenv(name, value string, remove bool) {
	l.environment.Lock()
	defer l.environment.Unlock()
	old := l.environment.entries
	if old == nil {
		old = l.rt.Config.Env
	}
	entries := append([]string{}, old...)
	if i := indexOfVariable(entries, name); i >= 0 {
		entries = slices.Delete(entries, i, i+1)
	}
	if !remove {
		entries = append(entries, name+"="+value)
	}
	l.environment.entries = entries
}

func (l *Library) bindEnvironment(t *corelib.Table) {
	get := corelib.InGo(func(c *vm.Call) {
		if value, ok := l.getenv(c.String(0)); ok {
			c.ReturnString(value)
		}
	})
	t.Overrides(corelib.Stubs{
		"Environment::GetEnvironmentVariableCore":             get,
		"Environment::GetEnvironmentVariableCore_NoArrayPool": get,
		"Environment::SetEnvironmentVariableCore": corelib.InGo(func(c *vm.Call) {
			name, _, _ := strings.Cut(c.String(0), "\x00")
			value, _, _ := strings.Cut(c.String(1), "\x00")
			l.setenv(name, value, c.Ref(1) == 0)
		}),
	})
	t.Natives(corelib.Natives{
		"GetEnvironmentStringsW": func(c *vm.Call) {
			block := vm.Chars(c.NewString(strings.Join(l.variables(), "\x00") + "\x00\x00"))
			address := uintptr(c.Call(c.CoreMethod(nativeMemory, "Alloc", 1), uint64(2*len(block))))
			copy(abi.Slice[uint16](address, len(block)), block)
			c.ReturnPtr(address)
		},
		"FreeEnvironmentStringsW": func(c *vm.Call) {
			c.Call(c.CoreMethod(nativeMemory, "Free", 1), uint64(c.Ptr(0)))
			c.ReturnBool(true)
		},
	})
}

const nativeMemory = "System.Runtime.InteropServices.NativeMemory"
