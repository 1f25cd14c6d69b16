package emit

import (
	"cmp"

	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

func (m *module) defineAttribute(c *vm.Call) metadata.Token {
	row := metadata.CustomAttributeRow{Parent: tokenArg(c, 1), Constructor: tokenArg(c, 2), Value: bytesArg(c, 3)}
	if m.applyPseudoAttribute(row) {
		return 0
	}
	return m.rows.Add(metadata.TableCustomAttribute, uint32(row.Parent), uint32(row.Constructor), m.rows.Blob(row.Value))
}

const interopServices = "System.Runtime.InteropServices."

// applyPseudoAttribute turns an attribute that metadata holds in another form into that form (ECMA-335 II.21.2.1).
func (m *module) applyPseudoAttribute(row metadata.CustomAttributeRow) bool {
	owner := row.Parent
	switch m.coreConstructors[row.Constructor] {
	case "System.SerializableAttribute":
		m.setFlags(owner, uint32(metadata.TypeSerializable))
	case "System.NonSerializedAttribute":
		m.setFlags(owner, uint32(metadata.FieldNotSerialized))
	case interopServices + "InAttribute":
		m.setFlags(owner, uint32(metadata.ParamIn))
	case interopServices + "OutAttribute":
		m.setFlags(owner, uint32(metadata.ParamOut))
	case interopServices + "OptionalAttribute":
		m.setFlags(owner, uint32(metadata.ParamOptional))
	case interopServices + "PreserveSigAttribute":
		m.rows.Update(owner, "ImplFlags", ^uint32(0), uint32(metadata.ImplPreserveSig))
	case "System.Runtime.CompilerServices.MethodImplAttribute":
		m.rows.Update(owner, "ImplFlags", ^uint32(0), m.arguments(row).number("", 0))
	case interopServices + "FieldOffsetAttribute":
		m.rows.Add(metadata.TableFieldLayout, m.arguments(row).number("", 0), owner.Row())
	case interopServices + "StructLayoutAttribute":
		m.applyStructLayout(owner, m.arguments(row))
	case interopServices + "DllImportAttribute":
		m.applyDllImport(owner, m.arguments(row))
	case interopServices + "MarshalAsAttribute":
		m.applyMarshalAs(owner, m.arguments(row))
	default:
		return false
	}
	return true
}

// arguments holds an attribute's named arguments, and its one fixed argument under "".
type arguments map[string]metadata.AttributeValue

func (m *module) arguments(row metadata.CustomAttributeRow) arguments {
	m.refresh()
	attribute := vm.Must(m.File().DecodeAttribute(row, func(metadata.Token, string) (metadata.ElementType, error) {
		return metadata.ElemI4, nil
	}))
	all := arguments{}
	for _, fixed := range attribute.Fixed {
		all[""] = fixed
	}
	for _, named := range attribute.Named {
		all[named.Name] = named.Value
	}
	return all
}

func (a arguments) number(name string, absent uint32) uint32 {
	if value, ok := a[name]; ok {
		return uint32(value.Bits)
	}
	return absent
}

// charSet returns 0 for ANSI, 1 for Unicode and 2 for automatic.
func (a arguments) charSet() uint32 {
	const ansi = 2
	return max(a.number("CharSet", ansi), ansi) - ansi
}

func (m *module) applyStructLayout(owner metadata.Token, a arguments) {
	const sequential, explicit, stringFormatShift = 0, 2, 16
	layout := map[uint32]metadata.TypeFlags{sequential: metadata.TypeSequentialLayout, explicit: metadata.TypeExplicitLayout}[a.number("", 0)]
	m.rows.Update(owner, "Flags", ^uint32(metadata.TypeLayoutMask), uint32(layout)|a.charSet()<<stringFormatShift)
	if pack, size := a.number("Pack", 0), a.number("Size", 0); pack != 0 || size != 0 {
		m.rows.Add(metadata.TableClassLayout, pack, size, owner.Row())
	}
}

func (m *module) applyDllImport(method metadata.Token, a arguments) {
	const conventionShift = 8
	flags := a.number("CallingConvention", 1)<<conventionShift | (a.charSet()+1)*uint32(metadata.PInvokeAnsi) |
		a.number("SetLastError", 0)*uint32(metadata.PInvokeLastError) | a.number("ExactSpelling", 0)*uint32(metadata.PInvokeNoMangle)
	m.importFunction(method, flags, a[""].Text, cmp.Or(a["EntryPoint"].Text, m.File().MethodDef(method.Row()).Name))
	m.rows.Update(method, "ImplFlags", ^uint32(metadata.ImplPreserveSig), a.number("PreserveSig", 1)*uint32(metadata.ImplPreserveSig))
}

func (m *module) applyMarshalAs(owner metadata.Token, a arguments) {
	kind, element := metadata.NativeType(a.number("", 0)), byte(a.number("ArraySubType", uint32(metadata.NativeUnspecified)))
	descriptor := []byte{byte(kind)}
	switch count := a.number("SizeConst", 0); kind {
	case metadata.NativeFixedString:
		descriptor = metadata.AppendUint(descriptor, count)
	case metadata.NativeFixedArray:
		descriptor = append(metadata.AppendUint(descriptor, count), element)
	case metadata.NativeArray:
		descriptor = metadata.AppendUint(metadata.AppendUint(append(descriptor, element), a.number("SizeParamIndex", 0)), count)
		if _, ok := a["SizeParamIndex"]; !ok {
			descriptor = append(descriptor, 0)
		}
	default:
	}
	m.rows.Add(metadata.TableFieldMarshal, uint32(owner), m.rows.Blob(descriptor))
	if owner.Table() == metadata.TableField {
		m.setFlags(owner, uint32(metadata.FieldHasMarshal))
	} else {
		m.setFlags(owner, uint32(metadata.ParamHasMarshal))
	}
}
