package explorer

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

const maxResults = 200

// A match is a search result. A lower rank is better.
type match struct {
	item
	rank int
}

// search finds items by "Name" or "Owner.Name", in any case, by token, or by a string literal after a quote.
func (s *shelf) search(text string) []node {
	text = strings.ToLower(strings.TrimSpace(text))
	var matches []match
	for _, d := range s.all() {
		if literal, ok := strings.CutPrefix(text, `"`); ok {
			matches = append(matches, d.searchLiterals(strings.TrimSuffix(literal, `"`))...)
		} else if t, err := d.parseToken(strings.TrimPrefix(text, "0x")); err == nil && slices.Contains(itemTables(), t.Table()) {
			matches = append(matches, match{item: item{d, t}})
		} else if text != "" {
			matches = append(matches, d.searchNames(strings.NewReplacer("::", ".", "/", ".").Replace(text))...)
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.rank, b.rank) })
	nodes := []node{}
	for _, m := range matches[:min(len(matches), maxResults)] {
		nodes = append(nodes, m.node())
	}
	return nodes
}

// itemTables lists the tables of types and members, the likeliest to be wanted first.
func itemTables() []metadata.Table {
	return []metadata.Table{metadata.TableTypeDef, metadata.TableMethodDef, metadata.TableProperty, metadata.TableEvent, metadata.TableField}
}

func (d *document) searchNames(text string) []match {
	owner, name := "", text
	if dot := strings.LastIndexByte(text, '.'); dot > 0 {
		owner, name = strings.TrimSuffix(text[:dot], "."), text[dot+1:] // "T..ctor" has two dots
	}
	var matches []match
	for _, table := range itemTables() {
		for row := range d.file.Rows(table).All() {
			it := item{d, table.Token(row)}
			rank, ok := closeness(it.name(), name)
			if ok && owner != "" {
				var ownerRank int
				ownerRank, ok = closeness(it.ownerName(), owner)
				rank += ownerRank
			}
			if ok {
				matches = append(matches, match{it, rank})
			}
		}
	}
	return matches
}

// closeness is 0 if text is a name or its last part, 1 if it starts that part, and 2 if it is elsewhere in it.
func closeness(name, text string) (rank int, ok bool) {
	name = strings.ToLower(name)
	if !strings.Contains(name, text) {
		return 0, false
	}
	plain, _, _ := strings.Cut(name, "`")
	switch last := plain[strings.LastIndexByte(plain, '.')+1:]; {
	case text == last || text == plain || text == name:
		return 0, true
	case strings.HasPrefix(last, text):
		return 1, true
	}
	return 2, true
}

func (d *document) searchLiterals(text string) []match {
	holds := memoize(func(t metadata.Token) bool {
		utf16, ok := d.file.UserString(t)
		return ok && strings.Contains(strings.ToLower(metadata.DecodeUTF16(utf16)), text)
	})
	var matches []match
	for method, t := range d.operands() {
		it := item{d, method}
		if t.Table() == metadata.TableUserString && holds(t) && (len(matches) == 0 || matches[len(matches)-1].item != it) {
			matches = append(matches, match{item: it})
		}
	}
	return matches
}

// operands yields every token in the code of the document, with its method.
func (d *document) operands() iter.Seq2[metadata.Token, metadata.Token] {
	return func(yield func(method, operand metadata.Token) bool) {
		for row := range d.file.Rows(metadata.TableMethodDef).All() {
			method := metadata.TableMethodDef.Token(row)
			body, _ := item{d, method}.body() // What cannot be read uses nothing.
			for in, err := opcode.Decode(body.Code, 0); err == nil; in, err = opcode.Decode(body.Code, in.Next) {
				if in.Op.Info().Operand.IsToken() && !yield(method, metadata.Token(in.Token())) {
					return
				}
			}
			for _, clause := range body.Clauses {
				if clause.Kind == metadata.ClauseCatch && !yield(method, clause.Class) {
					return
				}
			}
		}
	}
}

func memoize(test func(metadata.Token) bool) func(metadata.Token) bool {
	known := map[metadata.Token]bool{}
	return func(t metadata.Token) bool {
		result, ok := known[t]
		if !ok {
			result = test(t)
			known[t] = result
		}
		return result
	}
}
