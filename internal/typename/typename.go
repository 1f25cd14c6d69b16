// Package typename parses the names of types as reflection and custom attributes spell them,
// such as "N.Outer+Inner`1[[System.Int32, mscorlib]][], Library" (ECMA-335 II.23.3).
package typename

import "strings"

const (
	special  = `,[]&*+\`
	maxDepth = 64
)

// A Name is a parsed name.
type Name struct {
	Path     []string // the top-level type with its namespace, then the nested ones
	Args     []*Name
	Suffix   string // marks of arrays, pointers and references
	Assembly string // with any version and key
}

// Parse reads a name.
func Parse(text string) (name *Name, ok bool) {
	p := parser{rest: text}
	name = p.name(true, 0)
	return name, !p.failed && p.rest == ""
}

// Split divides the first element of a Path.
func Split(top string) (namespace, name string) {
	if dot := strings.LastIndexByte(top, '.'); dot > 0 {
		return top[:dot], top[dot+1:]
	}
	return "", top
}

// AssemblyName returns the simple name of the assembly, if one is given.
func (n *Name) AssemblyName() string {
	name, _, _ := strings.Cut(n.Assembly, ",")
	return strings.TrimSpace(name)
}

// String spells the name so that Parse gives it back.
func (n *Name) String() string {
	var b strings.Builder
	for i, part := range n.Path {
		if i > 0 {
			b.WriteByte('+')
		}
		for _, c := range []byte(part) {
			if strings.IndexByte(special, c) >= 0 {
				b.WriteByte('\\')
			}
			b.WriteByte(c)
		}
	}
	if len(n.Args) > 0 {
		args := make([]string, len(n.Args))
		for i, arg := range n.Args {
			if args[i] = arg.String(); arg.Assembly != "" {
				args[i] = "[" + args[i] + "]"
			}
		}
		b.WriteString("[" + strings.Join(args, ",") + "]")
	}
	if b.WriteString(n.Suffix); n.Assembly != "" {
		b.WriteString(", " + n.Assembly)
	}
	return b.String()
}

type parser struct {
	rest   string
	failed bool
}

func (p *parser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) expect(prefix string) { p.failed = !p.accept(prefix) || p.failed }

func (p *parser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " ") }

func (p *parser) name(qualified bool, depth int) *Name {
	n := &Name{Path: []string{p.identifier()}}
	for p.accept("+") {
		n.Path = append(n.Path, p.identifier())
	}
	p.failed = p.failed || depth > maxDepth
	if len(p.rest) > 1 && !strings.ContainsAny(p.rest[1:2], "],*") && p.accept("[") {
		for more := true; more && !p.failed; more = p.accept(",") {
			p.skipSpace()
			bracketed := p.accept("[")
			if n.Args = append(n.Args, p.name(bracketed, depth+1)); bracketed {
				p.expect("]")
			}
		}
		p.expect("]")
	}
	for start := p.rest; ; n.Suffix = start[:len(start)-len(p.rest)] {
		if p.accept("[") {
			p.rest = strings.TrimLeft(p.rest, ",*")
			p.expect("]")
		} else if !p.accept("*") && !p.accept("&") {
			break
		}
	}
	if qualified && p.accept(",") {
		p.skipSpace()
		n.Assembly, _, _ = strings.Cut(p.rest, "]")
		p.rest = p.rest[len(n.Assembly):]
	}
	return n
}

func (p *parser) identifier() string {
	p.skipSpace()
	var b []byte
	for p.rest != "" && (p.rest[0] == '\\' || strings.IndexByte(special, p.rest[0]) < 0) {
		if p.rest[0] == '\\' && len(p.rest) > 1 {
			p.rest = p.rest[1:]
		}
		b, p.rest = append(b, p.rest[0]), p.rest[1:]
	}
	p.failed = p.failed || len(b) == 0
	return string(b)
}
