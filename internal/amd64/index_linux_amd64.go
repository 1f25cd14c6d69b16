package amd64

import "sync/atomic"

const (
	indexStep = 512 // bytes of code for each entry
	indexPage = 1 << 20
)

// methodIndex finds the method at an address. Methods come in order of address,
// and each entry is the first that ends after the start of its step.
type methodIndex struct {
	pages [methodsSize / indexPage]atomic.Pointer[[indexPage / indexStep]atomic.Pointer[method]]
	last  *method
	next  uintptr // the first step without an entry
}

func (x *methodIndex) add(m *method, offset uintptr) {
	if x.last != nil {
		x.last.next.Store(m)
	}
	for x.last = m; x.next < offset+uintptr(m.Size); x.next += indexStep {
		page := &x.pages[x.next/indexPage]
		if page.Load() == nil {
			page.Store(new([indexPage / indexStep]atomic.Pointer[method]))
		}
		page.Load()[x.next%indexPage/indexStep].Store(m)
	}
}

func (x *methodIndex) find(address, offset uintptr) *method {
	page := x.pages[offset/indexPage].Load()
	if page == nil {
		return nil
	}
	for m := page[offset%indexPage/indexStep].Load(); m != nil && m.Entry <= address; m = m.next.Load() {
		if address-m.Entry < uintptr(m.Size) {
			return m
		}
	}
	return nil
}

func (x *methodIndex) clear() {
	for i := range x.pages {
		x.pages[i].Store(nil)
	}
	x.last = nil
}
