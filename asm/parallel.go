package asm

import (
	"hash/maphash"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// A large file is cut where a line starts with .class, and the parts are parsed at once. That is a
// guess: the line may be inside a comment or another class, and an earlier #define may change what
// the part means. So a part counts only if the parser before it stopped exactly at its start, with
// nothing on its mind. Otherwise that parser just goes on. Tokens are given out later, in the order
// of the text, so the output does not depend on the cuts.

// minPartSize is the least text worth a goroutine.
const minPartSize = 128 << 10

// parseAll returns the units in the order of the text, and whether all the text was read.
func parseAll(options *Options, files *fileSet) (units []*unit, complete bool) {
	p := newParser(options, files)
	if len(options.Defines) > 0 {
		p.defineAll(options.Defines)
	}
	units = []*unit{p.unit}
	for _, file := range files.files { // those that #include adds later are not in this range
		cuts := findCuts(file.text, min(runtime.GOMAXPROCS(0), len(file.text)/minPartSize))
		limit := func(part int) pos {
			if part < len(cuts) {
				return file.base + pos(cuts[part])
			}
			return math.MaxInt32
		}
		parts := make([]*parser, len(cuts))
		var running sync.WaitGroup
		for i, cut := range cuts {
			parts[i] = newParser(options, nil)
			parts[i].speculative = true
			running.Go(func() { parts[i].parseFrom(file, cut, limit(i+1)) })
		}
		p.parseFrom(file, 0, limit(0))
		running.Wait()
		for i, part := range parts {
			if !part.abandoned && p.tok.pos == limit(i) && p.handOver(part) {
				p, units = part, append(units, part.unit)
			} else {
				p.guard(func() { p.declarations(limit(i + 1)) })
			}
		}
		if p.abandoned {
			return units, false
		}
	}
	if p.conditions != nil {
		p.errorf(p.conditions.at, "this has no #endif")
	}
	return units, true
}

func findCuts(text string, parts int) []int {
	var cuts []int
	for part, from := 1, 0; part < parts; part++ {
		from = max(from, len(text)/parts*part)
		for {
			n := strings.Index(text[from:], "\n.")
			if n < 0 {
				return cuts
			}
			from += n + 1
			if rest := text[from:]; strings.HasPrefix(rest, ".class ") || strings.HasPrefix(rest, ".namespace ") || strings.HasPrefix(rest, ".method ") {
				break
			}
		}
		cuts = append(cuts, from)
	}
	return cuts
}

func newParser(options *Options, files *fileSet) *parser {
	u := &unit{seed: maphash.MakeSeed()}
	return &parser{unit: u, options: options, files: files, owner: &u.attributes, code: codeBuilder{visible: map[string]int{}}}
}

// textPerRef is about how many bytes of a disassembly come to each distinct ref.
const textPerRef = 1000

func (p *parser) parseFrom(file *sourceFile, offset int, limit pos) {
	expected := (min(len(file.text), int(limit-file.base)) - offset) / textPerRef
	if len(file.text) >= textPerMemo && p.memo == nil {
		p.memo = make(operandMemo, memoSize)
		clear(p.memo) // a fresh page that is read before it is written faults twice
	}
	p.interned.Reserve(len(p.refs) + expected)
	p.refs = slices.Grow(p.refs, 2*expected)
	p.guard(func() {
		p.cursor = cursor{text: file.text, offset: offset, base: file.base}
		p.next()
		p.declarations(limit)
	})
}

// guard runs parse unless, or until, the parser gives up.
func (p *parser) guard(parse func()) {
	if p.abandoned {
		return
	}
	defer func() {
		if cause := recover(); cause == (abandonment{}) {
			p.abandoned = true
		} else if cause != nil {
			panic(cause)
		}
	}()
	parse()
}

// handOver lets the next part take over, if nothing that p has read bears on it.
func (p *parser) handOver(part *parser) bool {
	if p.abandoned || p.macros != nil || p.typedefs != nil || p.conditions != nil || p.depth > 0 ||
		p.source.pending || p.source.language != [16]byte{} || p.repeatedData+part.repeatedData > maxData {
		return false
	}
	part.speculative, part.files = false, p.files
	part.repeatedData += p.repeatedData
	if part.source.point.document == "" {
		part.source.point = p.source.point
	}
	return true
}
