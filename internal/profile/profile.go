// Package profile gathers a runtime's samples and encodes them for pprof.
//
// It writes the few messages of profile.proto itself, because importing pprof's
// own package compiles regular expressions at every start of the command.
package profile

import (
	"encoding/binary"
	"sync"
	"time"

	"github.com/cil/cil/internal/vm"
)

// Recorder totals samples by their stacks. The zero value is ready, and safe for concurrent use.
type Recorder struct {
	mu     sync.Mutex
	places []place // a place's ID is its index plus one
	ids    map[place]uint64
	totals map[string]time.Duration // by packed place IDs
}

// place is a frame, or an activity of the runtime.
type place struct {
	frame    vm.Frame
	activity string
}

// maxDepth bounds the frames kept of each sample.
const maxDepth = 256

// Add records one sample.
func (r *Recorder) Add(sample vm.Sample) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ids == nil {
		r.ids, r.totals = map[place]uint64{}, map[string]time.Duration{}
	}
	var stack []byte
	if sample.Activity != "" {
		stack = r.appendID(stack, place{activity: sample.Activity})
	}
	for _, frame := range sample.Stack[:min(len(sample.Stack), maxDepth)] {
		stack = r.appendID(stack, place{frame: frame})
	}
	if stack == nil {
		stack = r.appendID(stack, place{activity: "(runtime)"})
	}
	r.totals[string(stack)] += sample.Time
}

func (r *Recorder) appendID(stack []byte, p place) []byte {
	if r.ids[p] == 0 {
		r.places = append(r.places, p)
		r.ids[p] = uint64(len(r.places))
	}
	return binary.AppendUvarint(stack, r.ids[p])
}

// The numbers of Profile's fields.
const (
	fieldSampleType = 1
	fieldSample     = 2
	fieldMapping    = 3
	fieldLocation   = 4
	fieldFunction   = 5
	fieldString     = 6
	fieldDuration   = 10
)

// Encode returns the profile of a run that took so long.
func (r *Recorder) Encode(rt *vm.Runtime, elapsed time.Duration) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := encoder{strings: map[string]uint64{}}
	e.text("")
	e.add(fieldSampleType, numbers(e.text("cpu"), e.text("nanoseconds")))
	const mappingID, hasNames = 1, 1
	e.add(fieldMapping, numbers(mappingID, 0, 0, 0, e.text(rt.Config.Program), 0, hasNames, hasNames, hasNames))
	for stack, total := range r.totals {
		e.add(fieldSample, message(nil).bytes(1, []byte(stack)).number(2, uint64(total)))
	}
	for i, p := range r.places {
		id, name := uint64(i+1), p.activity
		file, line, _, _ := rt.Source(p.frame)
		if name == "" {
			name = vm.DisplayName(p.frame.Method)
		}
		e.add(fieldFunction, numbers(id, e.text(name), 0, e.text(file)))
		e.add(fieldLocation, numbers(id, mappingID).bytes(4, numbers(id, uint64(line))))
	}
	return e.out.number(fieldDuration, uint64(elapsed))
}

type encoder struct {
	out     message
	strings map[string]uint64
}

func (e *encoder) add(field uint64, value []byte) { e.out = e.out.bytes(field, value) }

// text returns a string's index in the table.
func (e *encoder) text(s string) uint64 {
	index, ok := e.strings[s]
	if !ok {
		index = uint64(len(e.strings))
		e.strings[s] = index
		e.add(fieldString, []byte(s))
	}
	return index
}

// message is a protocol buffer.
type message []byte

func (m message) number(field, value uint64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, field<<3), value)
}

func (m message) bytes(field uint64, value []byte) message {
	const delimited = 2
	return append(binary.AppendUvarint(binary.AppendUvarint(m, field<<3|delimited), uint64(len(value))), value...)
}

// numbers makes a message of fields 1, 2, 3 and so on.
func numbers(values ...uint64) message {
	var m message
	for i, value := range values {
		m = m.number(uint64(i+1), value)
	}
	return m
}
