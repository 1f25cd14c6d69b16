package reflection

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// nameFormat is CoreLib's TypeNameFormatFlags.
type nameFormat int

const (
	withNamespace      nameFormat = 1
	withQualifiedArgs  nameFormat = 2
	withAssembly       nameFormat = 4
	withAngleBrackets  nameFormat = 64
	withParameterMarks nameFormat = 256
)

// typeName spells a type as Name, ToString, FullName or AssemblyQualifiedName does.
func typeName(t *types.Type, format nameFormat) string {
	var b strings.Builder
	writeType(&b, t, format)
	return b.String()
}

func writeType(b *strings.Builder, t *types.Type, format nameFormat) {
	switch {
	case t.Elem != nil:
		writeType(b, t.Elem, format&^withAssembly)
		b.WriteString(suffix(t))
	case t.IsGenericParam():
		if format&withParameterMarks != 0 {
			b.WriteString(strings.Repeat("!", 1+int(t.Kind-types.TypeParam)))
		}
		writeEscaped(b, t.Name)
		return
	case t.Sig != nil:
		if format&withNamespace != 0 {
			writeFunctionPointer(b, t.Sig, format&^withAssembly)
		}
	default:
		writeDefinition(b, t, format&withNamespace != 0)
		isToString := format&(withNamespace|withQualifiedArgs|withAssembly) == withNamespace
		if format&(withNamespace|withAssembly) != 0 && (isToString || !t.IsGenericDefinition()) {
			writeArguments(b, t.Args, format)
		}
	}
	if format&withAssembly != 0 {
		b.WriteString(", " + DisplayName(NameOf(moduleOf(t))))
	}
}

func suffix(t *types.Type) string {
	switch {
	case t.Kind == types.Pointer:
		return "*"
	case t.Kind == types.ByRef:
		return "&"
	case t.Kind == types.Array && t.Rank == 1:
		return "[*]"
	}
	return "[" + strings.Repeat(",", t.Rank-1) + "]"
}

func writeFunctionPointer(b *strings.Builder, sig *types.Signature, format nameFormat) {
	writeType(b, sig.Return, format)
	var params []string
	for _, param := range sig.Params {
		params = append(params, typeName(param, format))
	}
	if sig.CallConv == types.VarArg {
		params = append(params, "...")
	}
	b.WriteString("(" + strings.Join(params, ", ") + ")")
}

func writeDefinition(b *strings.Builder, t *types.Type, qualified bool) {
	if qualified {
		if outer := t.Enclosing(); outer != nil {
			writeDefinition(b, outer, true)
			b.WriteByte('+')
		}
		if t.Namespace != "" {
			writeEscaped(b, t.Namespace+".")
		}
	}
	writeEscaped(b, t.Name)
}

func writeEscaped(b *strings.Builder, name string) {
	for i := range len(name) {
		if strings.IndexByte(`,[]&*+\`, name[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(name[i])
	}
}

func writeArguments(b *strings.Builder, args []*types.Type, format nameFormat) {
	if len(args) == 0 {
		return
	}
	brackets := "[]"
	if format&withAngleBrackets != 0 {
		brackets = "<>"
	}
	b.WriteByte(brackets[0])
	for i, arg := range args {
		if i > 0 {
			b.WriteByte(',')
		}
		if format&withQualifiedArgs != 0 && !arg.IsGenericParam() {
			b.WriteByte(brackets[0])
			writeType(b, arg, format|withNamespace|withAssembly)
			b.WriteByte(brackets[1])
		} else {
			writeType(b, arg, format&(withNamespace|withAngleBrackets))
		}
	}
	b.WriteByte(brackets[1])
}

// AnyVersion is what a part of a version holds when a name leaves it out.
const AnyVersion = 0xFFFF

func versionOf(v metadata.Version) [4]uint16 { return [4]uint16{v.Major, v.Minor, v.Build, v.Revision} }

// NameOf returns the name of a module's assembly.
func NameOf(m *types.Module) types.AssemblyName {
	row := m.File().Assembly(1)
	return types.AssemblyName{Name: m.Name(), Culture: row.Culture, Version: versionOf(row.Version), PublicKeyOrToken: row.PublicKey}
}

// KeyToken returns the token of a public key, or a token as it is (ECMA-335 II.6.2.1.3).
func KeyToken(keyOrToken []byte) []byte {
	const size = 8
	if len(keyOrToken) <= size {
		return keyOrToken
	}
	digest := sha1.Sum(keyOrToken)
	slices.Reverse(digest[:])
	return digest[:size]
}

// DisplayName spells a name as Assembly.FullName does.
func DisplayName(name types.AssemblyName) string {
	var b strings.Builder
	quoted := strings.TrimSpace(name.Name) != name.Name || strings.ContainsAny(name.Name, `"'`)
	if quoted {
		b.WriteByte('"')
	}
	for i := range len(name.Name) {
		if strings.IndexByte(`,='"\`, name.Name[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(name.Name[i])
	}
	if quoted {
		b.WriteByte('"')
	}
	if v := name.Version; v[0] != AnyVersion {
		b.WriteString(", Version=" + metadata.Version{Major: v[0], Minor: v[1], Build: v[2], Revision: v[3]}.String())
	}
	b.WriteString(", Culture=" + cmp.Or(name.Culture, "neutral"))
	b.WriteString(", PublicKeyToken=" + cmp.Or(hex.EncodeToString(KeyToken(name.PublicKeyOrToken)), "null"))
	return b.String()
}
