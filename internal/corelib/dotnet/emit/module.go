package emit

import (
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// module is the runtime's half of an AssemblyBuilder. It implements reflection.Dynamic.
type module struct {
	*types.Module

	mutex   sync.Mutex // never held while managed code runs
	rows    metadata.Growing
	stale   bool // rows has more than the loader has seen
	imports map[*types.Module]metadata.Token
	// coreConstructors names the class of each reference to a constructor in the core library.
	coreConstructors map[metadata.Token]string

	finished sync.Map // the rows of types that have been created
	byName   sync.Map // the name of an imported assembly to its *types.Module
}

// editor serves a native that changes a module, and returns a token or zero.
type editor func(m *module, c *vm.Call) metadata.Token

func (e *Emitter) bindModules(t *corelib.Table) {
	natives := corelib.Natives{
		"AppDomain_CreateDynamicAssembly": e.createAssembly,
		"RuntimeAssembly::GetIsDynamic":   func(c *vm.Call) { c.ReturnBool(e.modules.Get(e.reflector.ModuleAt(c, c.Ptr(0)).ID) != nil) },
		"TypeBuilder_TermCreateClass":     e.createType,
	}
	for _, editors := range []map[string]editor{definers(), e.importers()} {
		for name, edit := range editors {
			natives[name] = func(c *vm.Call) {
				m := e.moduleArg(c, 0)
				m.mutex.Lock()
				defer m.mutex.Unlock()
				m.stale = true
				c.ReturnInt(int(edit(m, c)))
				m.stale = true // the editor may have refreshed
			}
		}
	}
	t.Natives(natives)
}

func (e *Emitter) moduleArg(c *vm.Call, i int) *module {
	return e.modules.Get(e.reflector.ModuleArg(c, i).ID)
}

func (e *Emitter) createAssembly(c *vm.Call) {
	const collectibleAccess = 9
	name := reflection.NameAt(c.Ptr(1))
	if name.Name == "" {
		c.Throw("System.ArgumentException", "AssemblyName.Name cannot be null or an empty string.")
	}
	var version [4]uint32
	for i, part := range name.Version {
		if part != reflection.AnyVersion {
			version[i] = uint32(part)
		}
	}
	var flags metadata.AssemblyFlags
	if len(name.PublicKeyOrToken) > 0 {
		flags = metadata.AssemblyPublicKey
	}
	var mvid metadata.GUID
	for i := range mvid {
		mvid[i] = byte(rand.Uint32())
	}

	m := &module{imports: map[*types.Module]metadata.Token{}, coreConstructors: map[metadata.Token]string{}}
	rows := &m.rows
	rows.Add(metadata.TableModule, 0, rows.String("RefEmit_InMemoryManifestModule"), rows.GUID(mvid), 0, 0)
	rows.Add(metadata.TableAssembly, c.Uint32(2), version[0], version[1], version[2], version[3], uint32(flags),
		rows.Blob(name.PublicKeyOrToken), rows.String(name.Name), rows.String(name.Culture))
	m.finished.Store(rows.Add(metadata.TableTypeDef, 0, rows.String("<Module>"), 0, 0, 0, 0).Row(), true)
	m.Module = c.AddModule(vm.Must(rows.Snapshot()), "", nil)
	e.modules.Set(m.ID, m)
	qcall.SetObject(c, 4, e.reflector.AddDynamic(c.Thread, m.Module, m, qcall.Object(c, 0), c.Int(3) == collectibleAccess))
}

// Refresh shows the loader all that has been defined.
func (m *module) Refresh() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.refresh()
}

func (m *module) refresh() {
	if m.stale {
		m.SetFile(vm.Must(m.rows.Snapshot()))
		m.stale = false
	}
}

// IsFinished says whether a row of TypeDef has been created.
func (m *module) IsFinished(row uint32) bool {
	_, ok := m.finished.Load(row)
	return ok
}

// Imported returns the assembly that one of m's references was made from, or nil.
func (m *module) Imported(name types.AssemblyName) *types.Module {
	found, _ := m.byName.Load(importKey(name.Name, name.Version))
	target, _ := found.(*types.Module)
	return target
}

type assemblyKey struct {
	name    string
	version [4]uint16
}

func importKey(name string, version [4]uint16) assemblyKey {
	return assemblyKey{strings.ToLower(name), version}
}

func tokenArg(c *vm.Call, i int) metadata.Token { return metadata.Token(c.Uint32(i)) }

// typeArg reads a TypeDef token, in which nil means the type that holds global members.
func typeArg(c *vm.Call, i int) metadata.Token {
	return max(tokenArg(c, i), metadata.TableTypeDef.Token(1))
}

// blobArg stores the bytes at a pointer, whose number is the next argument.
func (m *module) blobArg(c *vm.Call, i int) uint32 { return m.rows.Blob(bytesArg(c, i)) }

func bytesArg(c *vm.Call, i int) []byte { return abi.Slice[byte](c.Ptr(i), c.Int(i+1)) }

func (m *module) nameArg(c *vm.Call, i int) uint32 { return m.rows.String(qcall.UTF16(c.Ptr(i))) }

// tokensArg reads a list of tokens that ends in zero.
func tokensArg(c *vm.Call, i int) []uint32 {
	var tokens []uint32
	for address := c.Ptr(i); address != 0 && *abi.At[uint32](address) != 0; address += 4 {
		tokens = append(tokens, *abi.At[uint32](address))
	}
	return tokens
}

func (m *module) setFlags(row metadata.Token, flags uint32) {
	m.rows.Update(row, "Flags", ^uint32(0), flags)
}
