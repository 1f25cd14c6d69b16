package heap_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/heap"
)

// twin is what an object should be. Its id is in the object's header, and a
// handle says where the object is.
type twin struct {
	id      uint64
	table   *abi.MethodTable
	length  int
	edges   map[int]*twin // by index among the references
	where   heap.Handle
	fixedAt abi.Ref
}

type heldTwin struct {
	*twin
	at abi.Ref
}

// model changes a heap and a graph of twins alike.
type model struct {
	*world
	*rand.Rand
	twins []*twin
	roots [32]*twin
	held  []heldTwin // in step with the stack
}

func (m *model) slotCount(o *twin) int {
	switch o.table {
	case m.node:
		return 2
	case m.wide:
		return 3
	case m.entries:
		return 2 * o.length
	case m.bytes:
		return 0
	}
	return o.length
}

func (m *model) slot(o *twin, i int) uintptr {
	object := o.where.Target()
	switch o.table {
	case m.wide:
		return field(object, [...]int{1, 70, 199}[i])
	case m.entries:
		return field(object, 1+i/2*3+i%2*2)
	case m.matrix:
		return field(object, 3+i)
	}
	return field(object, 1+i)
}

func (m *model) allocate() *twin {
	tables := []*abi.MethodTable{m.node, m.node, m.node, m.node, m.wide, m.bytes, m.refs, m.entries, m.matrix}
	o := &twin{id: uint64(len(m.twins)) + 1, table: tables[m.IntN(len(tables))], edges: map[int]*twin{}}
	if o.table.Flags&abi.HasElements != 0 {
		o.length = m.IntN(1 << m.IntN(15))
	}
	var object abi.Ref
	if m.IntN(30) == 0 {
		object, _ = m.NewPinned(o.table, int64(o.length))
		o.fixedAt = object
	} else {
		object = m.make(o.table, o.length)
	}
	size := heap.SizeOf(object)
	for _, word := range abi.Slice[uintptr](field(object, 1), int(size/8)-3) {
		if word != 0 {
			m.tb.Fatalf("a new object holds %#x", word)
		}
	}
	*abi.At[uint64](uintptr(object) - 8) = o.id
	if o.table == m.bytes {
		for i := range o.length {
			*abi.At[byte](field(object, 1) + uintptr(i)) = byte(o.id) + byte(i)
		}
	}
	o.where = m.handle(heap.Weak, object)
	m.twins = append(m.twins, o)
	return o
}

// pick returns a reachable twin, or nil.
func (m *model) pick() *twin {
	o := m.roots[m.IntN(len(m.roots))]
	if len(m.held) > 0 && m.IntN(4) == 0 {
		o = m.held[m.IntN(len(m.held))].twin
	}
	for o != nil && m.IntN(5) != 0 && m.slotCount(o) > 0 {
		next := o.edges[m.index(o)]
		if next == nil {
			break
		}
		o = next
	}
	return o
}

// index chooses among a few of an object's references, so that walks meet earlier stores.
func (m *model) index(o *twin) int { return (m.slotCount(o) - 1) * m.IntN(6) / 5 }

func (o *twin) ref() abi.Ref {
	if o == nil {
		return 0
	}
	return o.where.Target()
}

func (m *model) step() {
	o := m.pick()
	if m.IntN(3) != 0 {
		o = m.allocate()
	}
	switch choice := m.IntN(100); {
	case choice < 2:
		i := m.IntN(len(m.roots))
		m.roots[i], m.statics[i] = o, o.ref()
	case choice < 10 && o != nil:
		inside := uintptr(m.IntN(int(heap.SizeOf(o.ref())) - 7))
		m.held, m.stack = append(m.held, heldTwin{o, o.ref()}), append(m.stack, uintptr(o.ref())+inside)
	case choice < 14:
		n := m.IntN(len(m.held) + 1)
		m.held, m.stack = m.held[:n], m.stack[:n]
	default:
		if from := m.pick(); from != nil && m.slotCount(from) > 0 {
			i := m.index(from)
			from.edges[i] = o
			m.Store(m.slot(from, i), o.ref())
		}
	}
}

// check compares all that is reachable, and returns it.
func (m *model) check() map[*twin]bool {
	seen := map[*twin]bool{}
	var visit func(*twin, abi.Ref)
	visit = func(o *twin, object abi.Ref) {
		if object != o.ref() || o != nil && object == 0 {
			m.tb.Fatalf("a reference is %#x, and its handle %#x", object, o.ref())
		}
		if o == nil || seen[o] {
			return
		}
		seen[o] = true
		if id := *abi.At[uint64](uintptr(object) - 8); id != o.id || object.Table() != o.table {
			m.tb.Fatalf("object %d has header %#x", o.id, id)
		}
		if o.fixedAt != 0 && o.fixedAt != object {
			m.tb.Fatalf("pinned object %d moved", o.id)
		}
		for i := 0; o.table == m.bytes && i < o.length; i++ {
			if *abi.At[byte](field(object, 1) + uintptr(i)) != byte(o.id)+byte(i) {
				m.tb.Fatalf("byte %d of object %d changed", i, o.id)
			}
		}
		for i, to := range o.edges {
			visit(to, refAt(m.slot(o, i)))
		}
	}
	for i, o := range m.roots {
		visit(o, m.statics[i])
	}
	for _, held := range m.held {
		visit(held.twin, held.at)
	}
	return seen
}

func TestHeapAgreesWithModel(t *testing.T) {
	for seed := range uint64(12) {
		stress := [...]int{0, 1, 7, 100}[seed%4]
		t.Run(fmt.Sprintf("seed %d stress %d", seed, stress), func(t *testing.T) {
			m := &model{world: newWorld(t, heap.Config{Stress: stress}), Rand: rand.New(rand.NewPCG(seed, 1))}
			for range 20 {
				for range 600 {
					m.step()
				}
				if m.IntN(3) == 0 {
					m.Collect(0)
				}
				m.check()
				if m.IntN(4) == 0 {
					m.checkWildRootsAreHarmless()
					m.checkGarbageDies()
				}
			}
		})
	}
}

func (m *model) checkWildRootsAreHarmless() {
	n := len(m.stack)
	near := uintptr(m.make(m.node, 0))
	for range 200 {
		m.stack = append(m.stack, near+uintptr(m.IntN(8<<20))-4<<20)
	}
	m.Collect(m.IntN(2))
	m.stack = m.stack[:n]
	m.check()
}

func (m *model) checkGarbageDies() {
	m.Collect(heap.MaxGeneration)
	reachable := m.check()
	for _, o := range m.twins {
		if !reachable[o] && o.ref() != 0 {
			m.tb.Fatalf("unreachable object %d survived", o.id)
		}
	}
}
