package types

import (
	"sync"
	"sync/atomic"
)

const pageSize = 64

type page[T any] [pageSize]atomic.Pointer[T]

// Table is a side table indexed by a dense ID. Reading takes no lock, and
// memory is spent only near the IDs that are set. The zero value is ready.
type Table[T any] struct {
	pages atomic.Pointer[[]atomic.Pointer[page[T]]]
	grow  sync.Mutex
}

// Get returns the entry for id, or nil.
func (t *Table[T]) Get(id uint32) *T {
	if p := t.page(id); p != nil {
		return p[id%pageSize].Load()
	}
	return nil
}

// Set replaces the entry for id.
func (t *Table[T]) Set(id uint32, v *T) {
	t.cell(id).Store(v)
}

// Publish stores v unless id has an entry, and returns the entry that stands.
func (t *Table[T]) Publish(id uint32, v *T) *T {
	return publish(t.cell(id), v)
}

func publish[T any](cell *atomic.Pointer[T], v *T) *T {
	if cell.CompareAndSwap(nil, v) {
		return v
	}
	return cell.Load()
}

func (t *Table[T]) page(id uint32) *page[T] {
	if pages := t.pages.Load(); pages != nil && int(id/pageSize) < len(*pages) {
		return (*pages)[id/pageSize].Load()
	}
	return nil
}

func (t *Table[T]) cell(id uint32) *atomic.Pointer[T] {
	p := t.page(id)
	if p == nil {
		p = t.addPage(int(id / pageSize))
	}
	return &p[id%pageSize]
}

func (t *Table[T]) addPage(index int) *page[T] {
	t.grow.Lock()
	defer t.grow.Unlock()
	var pages []atomic.Pointer[page[T]]
	if old := t.pages.Load(); old != nil {
		pages = *old
	}
	if index >= len(pages) {
		longer := make([]atomic.Pointer[page[T]], max(2*len(pages), index+4))
		for i := range pages {
			longer[i].Store(pages[i].Load())
		}
		pages = longer
		t.pages.Store(&longer)
	}
	return publish(&pages[index], new(page[T]))
}

// internSet is an open-addressed hash set that is searched without a lock.
type internSet[T any] struct {
	cells  atomic.Pointer[[]internCell[T]]
	insert sync.Mutex
	count  int
}

type internCell[T any] struct {
	value atomic.Pointer[T]
	hash  uint32 // written before value
}

// intern returns the member that matches, calling create, under the set's lock, if there is none.
func (s *internSet[T]) intern(hash uint32, matches func(*T) bool, create func() *T) *T {
	if v := s.find(hash, matches); v != nil {
		return v
	}
	s.insert.Lock()
	defer s.insert.Unlock()
	if v := s.find(hash, matches); v != nil {
		return v
	}
	v := create()
	s.count++
	place(s.withRoom(), hash, v)
	return v
}

func (s *internSet[T]) find(hash uint32, matches func(*T) bool) *T {
	current := s.cells.Load()
	if current == nil {
		return nil
	}
	cells := *current
	for i := hash; ; i++ {
		cell := &cells[int(i)&(len(cells)-1)]
		if v := cell.value.Load(); v == nil || cell.hash == hash && matches(v) {
			return v
		}
	}
}

func (s *internSet[T]) withRoom() []internCell[T] {
	var cells []internCell[T]
	if current := s.cells.Load(); current != nil {
		cells = *current
	}
	if 3*s.count <= 2*len(cells) {
		return cells
	}
	larger := make([]internCell[T], max(256, 2*len(cells)))
	for i := range cells {
		if v := cells[i].value.Load(); v != nil {
			place(larger, cells[i].hash, v)
		}
	}
	s.cells.Store(&larger)
	return larger
}

func place[T any](cells []internCell[T], hash uint32, v *T) {
	i := int(hash) & (len(cells) - 1)
	for cells[i].value.Load() != nil {
		i = (i + 1) & (len(cells) - 1)
	}
	cells[i].hash = hash
	cells[i].value.Store(v)
}

func mix(hash, id uint32) uint32 {
	hash = (hash ^ id) * 0x9E3779B1
	return hash ^ hash>>15
}

func mixTypes(hash uint32, list []*Type) uint32 {
	for _, t := range list {
		hash = mix(hash+1, t.ID)
	}
	return hash
}
