//go:build !linux

package vm

import (
	"sync/atomic"
	"time"
)

// bell wakes one thread. A ring is remembered until the next await, which may also return for no reason.
type bell struct{ rings atomic.Pointer[chan struct{}] }

func (b *bell) channel() chan struct{} {
	return *lazily(&b.rings, func() *chan struct{} { return new(make(chan struct{}, 1)) })
}

func (b *bell) ring() {
	select {
	case b.channel() <- struct{}{}:
	default:
	}
}

// await returns after a ring, or after a time unless that is negative.
func (b *bell) await(limit time.Duration) {
	var timeout <-chan time.Time
	if limit >= 0 {
		timeout = time.After(limit)
	}
	select {
	case <-b.channel():
	case <-timeout:
	}
}
