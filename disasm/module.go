package disasm

import (
	"errors"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// globalType is the TypeDef row of <Module>, which holds global fields and methods.
const (
	globalType     = 1
	globalTypeName = "<Module>"
)

// Rows can share a body or a name, so a small hostile file can stand for
// terabytes of text. Real ones give about 12 bytes of it for each of their own.
const (
	textAllowance = 128 << 20
	textPerByte   = 200
)

var errTooLong = errors.New("the text would be over 200 times the size of the file, which no real assembly gives")

// A module is what all the printers of one file share.
type module struct {
	Options
	f *metadata.File

	maxText int

	// canonical leaves out of the text whatever two files can differ in and yet mean the same.
	canonical bool

	references      [metadata.TableMethodSpec + 1][]atomic.Pointer[string] // the text of each token, once printed
	assemblyAliases map[uint32]string                                      // for AssemblyRef rows that repeat a name

	twinsOnce sync.Once
	twins     map[memberKey]int

	// Set by index.
	marks     *marks
	overrides map[uint32][]uint32 // from a MethodDef row to the MethodImpl rows that it states itself
	data      dataLayout
	native    nativeEntries

	resourceFiles map[uint32]string // from a ManifestResource row to where it was saved
	win32File     string
	sources       sync.Map // from a Document row to its lines
}

func newModule(f *metadata.File, options Options) *module {
	m := &module{Options: options, f: f, maxText: textAllowance + textPerByte*len(f.Bytes())}
	for _, t := range [...]metadata.Table{
		metadata.TableTypeRef, metadata.TableTypeDef, metadata.TableTypeSpec, metadata.TableField,
		metadata.TableMethodDef, metadata.TableMemberRef, metadata.TableMethodSpec,
	} {
		m.references[t] = make([]atomic.Pointer[string], f.RowCount(t)+1)
	}
	seen := make(map[string]int)
	for row := range f.Rows(metadata.TableAssemblyRef).All() {
		name := f.AssemblyRef(row).Name
		if seen[name]++; seen[name] > 1 {
			if m.assemblyAliases == nil {
				m.assemblyAliases = make(map[uint32]string)
			}
			m.assemblyAliases[row] = name + "$" + strconv.Itoa(seen[name])
		}
	}
	return m
}

// index gathers what printing declarations needs beyond printing references.
func (m *module) index() {
	m.overrides = make(map[uint32][]uint32)
	for row := range m.f.Rows(metadata.TableMethodImpl).All() {
		if impl := m.f.MethodImpl(row); m.statedByMethod(impl) {
			m.overrides[impl.Body.Row()] = append(m.overrides[impl.Body.Row()], row)
		}
	}
	m.marks = findMarks(m.f)
	m.native = findNativeEntries(m.f)
	m.data = layOutData(m.f, m.native.fixups)
}

type memberKey struct {
	parent          metadata.Token
	name, signature string
}

// hasTwin reports whether a field or method shares its type, name and signature with another.
func (m *module) hasTwin(t metadata.Token) bool {
	key := func(t metadata.Token) memberKey {
		member := m.f.Member(t)
		return memberKey{member.Parent, member.Name, string(member.Signature[:min(len(member.Signature), maxCached)])}
	}
	m.twinsOnce.Do(func() {
		m.twins = make(map[memberKey]int)
		for _, table := range [...]metadata.Table{metadata.TableField, metadata.TableMethodDef} {
			for row := range m.f.Rows(table).All() {
				m.twins[key(table.Token(row))]++
			}
		}
	})
	return m.twins[key(t)] > 1
}

// statedByMethod reports whether an override can be written inside the overriding method.
func (m *module) statedByMethod(impl metadata.MethodImplRow) bool {
	return impl.Body.Table() == metadata.TableMethodDef && m.f.MethodOwner(impl.Body.Row()) == impl.Class
}
