package translate

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Convention is a signature lowered to words.
type Convention struct {
	ir.Signature
	Args []*Shape // the receiver first
	// Result, if ByAddress, is written through the last parameter, which points into a stack.
	Result *Shape

	source *types.Signature
	extra  ir.Extra // shared by calls
}

// Convention lowers the signature of m.
func (s *Shared) Convention(m *types.Method) (*Convention, error) {
	info := s.info(m)
	if c := info.convention.Load(); c != nil {
		return c, nil
	}
	sig, err := m.Signature()
	if err != nil {
		return nil, err
	}
	receiver := refShape
	if m.Owner.IsValueType() {
		receiver = byRefShape
	}
	c, err := s.lower(sig, receiver)
	if err == nil {
		info.convention.Store(c)
	}
	return c, err
}

// SignatureConvention lowers the signature of a function pointer. A receiver is a Ptr.
func (s *Shared) SignatureConvention(sig *types.Signature) (*Convention, error) {
	return s.lower(sig, byRefShape)
}

func (s *Shared) lower(sig *types.Signature, receiver *Shape) (*Convention, error) {
	result, err := s.Shape(sig.Return)
	if err != nil {
		return nil, err
	}
	c := &Convention{Result: result, source: sig, Args: make([]*Shape, 0, len(sig.Params)+1)}
	if sig.HasThis && !sig.ExplicitThis {
		c.Args = append(c.Args, receiver)
	}
	for _, param := range sig.Params {
		shape, err := s.Shape(param)
		if err != nil {
			return nil, err
		}
		if shape == voidShape {
			return nil, &types.Error{Kind: types.BadImage, Message: "A parameter has the type void."}
		}
		c.Args = append(c.Args, shape)
	}
	words := make([]ir.Type, 0, 2*len(c.Args)+2)
	for _, shape := range c.Args {
		words = shape.appendWords(words)
	}
	count := len(words)
	words = result.appendWords(words)
	if result.ByAddress {
		count++
	}
	c.Params, c.Results = words[:count:count], words[count:]
	c.extra.Results = c.Results
	return c, nil
}

// argClass returns the declared type of an argument, or nil for the receiver.
func (c *Convention) argClass(i int) *types.Type {
	if i -= len(c.Args) - len(c.source.Params); i >= 0 {
		return c.source.Params[i]
	}
	return nil
}
