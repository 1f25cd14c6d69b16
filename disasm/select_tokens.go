package disasm

import (
	"fmt"

	"github.com/cil/cil/metadata"
)

// Select returns the types and members that patterns of the form of [Options.Only] name. It leaves
// out what lies within a selected type.
func Select(f *metadata.File, patterns ...string) ([]metadata.Token, error) {
	m := newModule(f, Options{})
	pl := &planner{module: m, names: printer{module: m}}
	for _, text := range patterns {
		pl.patterns = append(pl.patterns, parsePattern(text))
	}
	var tokens []metadata.Token
	selected := map[uint32]bool{}
	for row := range f.Rows(metadata.TableTypeDef).All() {
		whole, members := pl.matchType(row)
		if selected[row] = whole || selected[f.EnclosingType(row)]; whole && !selected[f.EnclosingType(row)] {
			tokens = append(tokens, metadata.TableTypeDef.Token(row))
		}
		for _, kind := range [...]struct {
			table metadata.Table
			rows  func(uint32) metadata.RowList
		}{{metadata.TableField, f.Fields}, {metadata.TableProperty, f.Properties}, {metadata.TableEvent, f.Events}, {metadata.TableMethodDef, f.Methods}} {
			for member := range kind.rows(row).All() {
				if token := kind.table.Token(member); pl.matchMember(members, token) && !selected[row] {
					tokens = append(tokens, token)
				}
			}
		}
	}
	for _, p := range pl.patterns {
		if !p.matched {
			return nil, fmt.Errorf("%w %q", ErrNoMatch, p.text)
		}
	}
	return tokens, nil
}

// Methods returns the MethodDef tokens that patterns select, as in [Options.Only]. Unlike
// [Select], it lists every method of a selected type.
func Methods(f *metadata.File, patterns ...string) ([]metadata.Token, error) {
	m := newModule(f, Options{Only: patterns})
	m.index()
	steps, err := m.plan()
	var methods []metadata.Token
	for _, s := range steps {
		if s.kind == stepMethod {
			methods = append(methods, metadata.TableMethodDef.Token(s.row))
		}
	}
	return methods, err
}
