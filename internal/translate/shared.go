package translate

import (
	"sync/atomic"

	"github.com/cil/cil/internal/types"
)

// Shared is what the translations of one runtime have in common. It is safe for concurrent use.
type Shared struct {
	Tracer Tracer // or nil; set before the first translation

	loader   *types.Loader
	env      Env
	shapes   types.Table[Shape]
	methods  types.Table[methodInfo]
	delegate atomic.Pointer[delegateFields]
}

// NewShared returns the caches for one runtime.
func NewShared(loader *types.Loader, env Env) *Shared { return &Shared{loader: loader, env: env} }

// methodInfo is what call sites want to know of a method.
type methodInfo struct {
	intrinsic   intrinsic
	convention  atomic.Pointer[Convention]
	plan        atomic.Pointer[plan] // of a candidate for inlining
	size        atomic.Int32         // one more than the bytes of CIL in its metadata, or zero until asked
	neverInline atomic.Bool
}

func (s *Shared) info(m *types.Method) *methodInfo {
	if info := s.methods.Get(m.ID); info != nil {
		return info
	}
	return s.methods.Publish(m.ID, &methodInfo{intrinsic: s.findIntrinsic(m)})
}
