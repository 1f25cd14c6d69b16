package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads the text form, for tests. Symbols are numbered ("@table:3"), as it knows no types.
//
//	func i32 -> i32
//	slot s0 size=4
//	b0:
//	  v0 = param i32
//	  if lt v0 i32:0 b1 b2
//	b1: b0                    // the predecessors, in the order of a phi's arguments
//	  jump b2
//	b2: b0 b1
//	  v1 = phi i32 v0 i32:0
//	  return v1
func Parse(text string) (*Func, error) {
	p := parser{f: NewFunc(), values: map[string]*Value{}, blocks: map[string]*Block{}, regions: map[string]*Region{}}
	var order []*Block
	for number, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
		case words[0] == "func":
			p.signature(words[1:])
		case words[0] == "slot" && len(words) > 2:
			size := int(p.number(strings.TrimPrefix(words[2], "size=")))
			slot := p.f.NewSlot(size, min(max(size&-size, 1), 8), slices.Contains(words, "refs"))
			slot.Fixed, p.values[words[1]] = slices.Contains(words, "fixed"), slot.Addr
		case words[0] == "region" && len(words) > 3:
			p.clause(words[1:])
		case strings.HasSuffix(words[0], ":"):
			p.label(words)
			order = append(order, p.current)
		case p.current == nil:
			p.bad = words[0]
		default:
			p.instruction(words)
		}
		if p.bad != "" {
			return nil, fmt.Errorf("line %d: unexpected %q", number+1, p.bad)
		}
	}
	p.f.Blocks = order
	return p.f, nil
}

type parser struct {
	f       *Func
	values  map[string]*Value
	blocks  map[string]*Block
	regions map[string]*Region
	current *Block
	bad     string // a word that made no sense
}

func indexOf(words, w string) (uint8, bool) {
	i := slices.Index(strings.Fields(words), w)
	return uint8(i), i >= 0
}

func (p *parser) choose(words, w string) uint8 {
	i, ok := indexOf(words, w)
	if !ok {
		p.bad = w
		return 0
	}
	return i
}

func (p *parser) number(w string) int64 {
	n, err := strconv.ParseInt(w, 0, 64)
	if err != nil {
		p.bad = w
	}
	return n
}

func (p *parser) float(w string) float64 {
	x, err := strconv.ParseFloat(w, 64)
	if err != nil {
		p.bad = w
	}
	return x
}

// isName reports whether w is a letter and a number, such as b3.
func isName(w string, letter string) bool {
	digits, ok := strings.CutPrefix(w, letter)
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

func named[T any](known map[string]*T, name string, create func() *T) *T {
	if known[name] == nil {
		known[name] = create()
	}
	return known[name]
}

func (p *parser) block(name string) *Block {
	return named(p.blocks, name, func() *Block { return p.f.NewBlock(nil) })
}

func (p *parser) region(name string) *Region {
	return named(p.regions, name, func() *Region { return p.f.NewRegion(Catch, nil) })
}

func (p *parser) value(name string) *Value {
	return named(p.values, name, func() *Value { return p.f.NewValue(OpInvalid, Void) })
}

func (p *parser) signature(words []string) {
	list := &p.f.Sig.Params
	for _, w := range words {
		if w == "->" {
			list = &p.f.Sig.Results
		} else {
			*list = append(*list, Type(p.choose(typeWords, w)))
		}
	}
}

func (p *parser) clause(words []string) {
	r := p.region(words[0])
	r.Kind, r.Handler = RegionKind(p.choose(regionWords, words[1])), p.block(words[2])
	for _, w := range words[3:] {
		if isName(w, "b") {
			r.Filter = p.block(w)
		} else {
			r.Next = p.region(w)
		}
	}
}

func (p *parser) label(words []string) {
	p.current = p.block(strings.TrimSuffix(words[0], ":"))
	for _, w := range words[1:] {
		switch {
		case isName(w, "b"):
			p.current.Preds = append(p.current.Preds, p.block(w))
		case isName(w, "r"):
			p.current.Region = p.region(w)
		default:
			p.current.Weight = float32(p.float(strings.TrimPrefix(w, "weight=")))
		}
	}
}

func (p *parser) instruction(words []string) {
	var v *Value
	if len(words) > 2 && words[1] == "=" {
		v, words = p.value(words[0]), words[2:]
	} else {
		v = p.f.NewValue(OpInvalid, Void)
	}
	v.Op = Op(p.choose(opWords, words[0]))
	for _, w := range words[1:] {
		p.operand(v, w)
	}
	switch {
	case v.Op.IsCall():
		v.Extra = &Extra{}
		if v.Type != Void {
			v.Extra.Results = []Type{v.Type}
		}
	case v.Op == OpResult && len(v.Args) == 1 && v.Args[0].Extra != nil:
		v.Args[0].Extra.Results = append(v.Args[0].Extra.Results, v.Type)
	}
	p.current.Insert(len(p.current.Values), v)
}

func (p *parser) operand(v *Value, w string) {
	if key, setting, ok := strings.Cut(w, "="); ok {
		p.setting(v, key, setting)
	} else if isName(w, "b") {
		p.current.Succs = append(p.current.Succs, p.block(w))
	} else if isName(w, "v") && w != "v128" && w != "v256" || isName(w, "s") {
		v.Args = append(v.Args, p.value(w))
	} else if w[0] == '@' {
		v.Args = append(v.Args, p.f.Address(p.symbol(w)))
	} else if name, literal, ok := strings.Cut(w, ":"); ok {
		v.Args = append(v.Args, p.constant(Type(p.choose(typeWords, name)), literal))
	} else if i, ok := indexOf(typeWords, w); ok {
		v.Type = Type(i)
	} else if i, ok := indexOf(condWords, w); ok {
		v.Cond = Cond(i)
	} else if i, ok := indexOf(aliasWords, w); ok {
		v.Alias = Alias(i)
	} else {
		v.Flags |= 1 << p.choose(flagWords, w)
	}
}

func (p *parser) constant(t Type, literal string) *Value {
	if t.IsFloat() {
		return p.f.Float(t, p.float(literal))
	}
	return p.f.Const(t, p.number(literal))
}

func (p *parser) setting(v *Value, key, setting string) {
	switch key {
	case "aux":
		v.Aux = p.number(setting)
	case "width":
		v.Width = uint8(p.number(setting))
	case "scale":
		v.Scale = uint8(p.number(setting))
	case "size":
		v.Extra = &Extra{Layout: &Layout{Size: int32(p.number(setting)), Align: 8}}
	case "sym":
		v.Sym = p.symbol(setting)
	default:
		p.bad = key
	}
}

func (p *parser) symbol(w string) *Symbol {
	kind, number, _ := strings.Cut(strings.TrimPrefix(w, "@"), ":")
	return &Symbol{Kind: SymbolKind(p.choose(symbolWords, kind)), Number: int32(p.number(number))}
}
