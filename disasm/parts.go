package disasm

import "github.com/cil/cil/metadata"

// Methods returns the MethodDef tokens that patterns select, as in [Options.Only].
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

// WithTokens returns a printer that adds each token in a comment, as [Options.Tokens] does.
func (n *Names) WithTokens() *Names {
	other := NewNames(n.references.f, n.references.PDB)
	other.references.Tokens, other.declarations().Tokens = true, true
	return other
}

// Manifest returns the lines that declare the assembly, its module and what they refer to.
func (n *Names) Manifest() string {
	p := &printer{module: n.declarations()}
	p.step(step{kind: stepManifest})
	return string(p.out)
}
