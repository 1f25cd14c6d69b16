package il

import (
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// operands are the Tokens of a stub: row n is element n-1.
type operands []operand

type operand struct {
	member    types.Member
	signature *types.Signature
	text      string
}

func (o *operands) add(next operand) metadata.Token {
	*o = append(*o, next)
	return operandTable.Token(uint32(len(*o)))
}

func memberAt[T types.Member](o operands, token metadata.Token) (T, error) {
	member, ok := o[token.Row()-1].member.(T)
	if !ok {
		return member, badToken(token)
	}
	return member, nil
}

func (o operands) Type(token metadata.Token, _ types.Context) (*types.Type, error) {
	return memberAt[*types.Type](o, token)
}

func (o operands) Method(token metadata.Token, _ types.Context) (*types.Method, error) {
	return memberAt[*types.Method](o, token)
}

func (o operands) Field(token metadata.Token, _ types.Context) (*types.Field, error) {
	return memberAt[*types.Field](o, token)
}

func (o operands) Member(token metadata.Token, _ types.Context) (types.Member, error) {
	return memberAt[types.Member](o, token)
}

func (o operands) Signature(token metadata.Token, _ types.Context) (*types.Signature, error) {
	return o[token.Row()-1].signature, nil
}

func (o operands) String(token metadata.Token) (string, error) { return o[token.Row()-1].text, nil }
