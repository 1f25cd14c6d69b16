package aot

import (
	"strings"

	"github.com/cil/cil/internal/types"
)

// events holds back the class library's writing of events, a seventh of the smallest program, until something could listen.
type events struct {
	isHeard bool
	held    []*types.Method
}

func (r *reach) isTracingClass(class *types.Type, name string) bool {
	return class.Name == name && class.Namespace == "System.Diagnostics.Tracing" && class.Module == r.rt.Loader.CoreModule()
}

// holdsEvent reports whether a call writes an event that no listener can have enabled so far.
func (r *reach) holdsEvent(caller, callee *types.Method) bool {
	if r.events.isHeard || caller.Module != callee.Module || !r.isTracingClass(callee.Owner, "EventSource") || !strings.HasPrefix(callee.Name, "WriteEvent") {
		return false
	}
	r.events.held = append(r.events.held, callee)
	return true
}

func (r *reach) noteListener(base *types.Type, d distance) {
	if !r.events.isHeard && r.isTracingClass(base, "EventListener") {
		r.events.isHeard = true
		for _, m := range r.events.held {
			r.plan(m, d+throwingStep)
		}
	}
}
