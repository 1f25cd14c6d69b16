package metadata

// An AttributeCursor decodes a custom attribute one argument at a time, for a
// caller that knows the constructor's types. [File.DecodeAttribute] is simpler.
type AttributeCursor struct{ r attributeReader }

// NewAttributeCursor returns a cursor at the start of rest, a tail of an attribute's blob.
func (f *File) NewAttributeCursor(rest []byte, resolve EnumResolver) *AttributeCursor {
	return &AttributeCursor{attributeReader{SigReader: NewSigReader(rest), file: f, resolve: resolve}}
}

// Uint16 reads the prolog, or the number of named arguments.
func (c *AttributeCursor) Uint16() uint16 { return uint16(c.r.bits(2)) }

// Fixed reads an argument of the constructor.
func (c *AttributeCursor) Fixed(t AttributeType) AttributeValue { return c.r.value(t, 0) }

// Named reads a named argument.
func (c *AttributeCursor) Named() NamedArgument {
	if named := c.r.named(1); len(named) > 0 {
		return named[0]
	}
	return NamedArgument{}
}

// Rest returns the bytes not yet read, and the first error.
func (c *AttributeCursor) Rest() ([]byte, error) { return c.r.Rest(), c.r.finish("custom attribute") }
