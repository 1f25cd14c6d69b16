package obfuscate

import (
	"math/rand/v2"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// The key stream is a linear congruential generator, seeded by the literal's number.
const (
	streamMultiplier = 1664525
	streamShift      = 16
)

// hideStrings turns each ldstr into a call that decodes the literal once and interns it, so that
// equal literals remain one object. The decoder is global, where Assembly.GetTypes does not show it.
func (p *program) hideStrings(m *edit.Module, random *rand.Rand) {
	type hidden struct {
		number int
		text   edit.String
	}
	text, number := edit.Simple(metadata.ElemString), edit.Simple(metadata.ElemI4)
	get := &edit.MethodDef{Name: "_", Flags: metadata.MethodStatic | metadata.MethodAssembly, Sig: edit.StaticSig(text, text, number)}
	key, known := random.Int32(), map[string]hidden{}
	hide := func(in *edit.Instruction) []*edit.Instruction {
		plain, _ := in.Operand.(edit.String)
		if len(plain) == 0 {
			return nil
		}
		units := littleEndian(plain)
		h, found := known[string(units)]
		if !found {
			h = hidden{len(known), encode(plain, int32(len(known)), key)}
			known[string(units)] = h
		}
		in.Operand = h.text
		return []*edit.Instruction{in, edit.Instr(opcode.LdcI4, edit.Int(h.number)), edit.Instr(opcode.Call, get)}
	}
	for t := range m.AllTypes() {
		for _, method := range t.Methods {
			if body := p.bodies[method]; body != nil {
				body.Rewrite(hide)
			}
		}
	}
	if len(known) > 0 {
		addDecoder(m, get, len(known), key)
	}
}

func encode(plain edit.String, state, key int32) edit.String {
	encoded := make(edit.String, len(plain))
	for i, unit := range plain {
		state = (state + key) * streamMultiplier
		encoded[i] = unit ^ uint16(state>>streamShift)
	}
	return encoded
}

// addDecoder gives get its body. Threads that race may each decode a literal, to the same object.
func addDecoder(m *edit.Module, get *edit.MethodDef, count int, key int32) {
	global := m.Types[0]
	for taken := true; taken; {
		get.Name += "_"
		taken = global.Method(get.Name) != nil || global.Method(get.Name+"0") != nil || global.Field(get.Name) != nil
	}
	text, chars := edit.Simple(metadata.ElemString), edit.ArrayOf(edit.Simple(metadata.ElemChar))
	stringType := m.CoreType("System", "String")
	cache := global.AddField(&edit.FieldDef{Name: get.Name, Flags: metadata.FieldStatic | metadata.FieldAssembly, Type: edit.ArrayOf(text)})
	decode := &edit.MethodDef{Name: get.Name + "0", Flags: get.Flags, ImplFlags: metadata.ImplNoInlining, Sig: get.Sig}
	global.AddMethod(get)
	global.AddMethod(decode)
	op := func(op opcode.Op) *edit.Instruction { return edit.Instr(op, nil) }
	with := edit.Instr

	slow, done := op(opcode.Ldarg0), op(opcode.Ret)
	get.SetBody(&edit.Body{Instructions: []*edit.Instruction{
		with(opcode.Ldsfld, cache), with(opcode.Brfalse, slow),
		with(opcode.Ldsfld, cache), op(opcode.Ldarg1), op(opcode.LdelemRef), op(opcode.Dup), with(opcode.Brtrue, done), op(opcode.Pop),
		slow, op(opcode.Ldarg1), with(opcode.Call, decode),
		done,
	}})

	body := &edit.Body{InitLocals: true}
	buffer, result := body.AddLocal(chars), body.AddLocal(text)
	i, state := body.AddLocal(get.Sig.Params[1]), body.AddLocal(get.Sig.Params[1])
	loop, store := with(opcode.Ldloc, state), with(opcode.Ldsfld, cache)
	method := func(name string, sig *edit.MethodSig) edit.Method {
		return &edit.MethodRef{Parent: stringType, Name: name, Sig: sig}
	}
	body.Instructions = []*edit.Instruction{
		op(opcode.Ldarg0), with(opcode.Callvirt, method("ToCharArray", edit.InstanceSig(chars))), with(opcode.Stloc, buffer),
		op(opcode.Ldarg1), with(opcode.Stloc, state),
		// state = (state + key) * multiplier; buffer[i] ^= state >> shift
		loop, with(opcode.LdcI4, edit.Int(key)), op(opcode.Add), with(opcode.LdcI4, edit.Int(streamMultiplier)), op(opcode.Mul), with(opcode.Stloc, state),
		with(opcode.Ldloc, buffer), with(opcode.Ldloc, i), with(opcode.Ldloc, buffer), with(opcode.Ldloc, i), op(opcode.LdelemU2),
		with(opcode.Ldloc, state), with(opcode.LdcI4, edit.Int(streamShift)), op(opcode.Shr), op(opcode.Xor), op(opcode.ConvU2), op(opcode.StelemI2),
		// while (++i < buffer.Length)
		with(opcode.Ldloc, i), op(opcode.LdcI4_1), op(opcode.Add), op(opcode.Dup), with(opcode.Stloc, i),
		with(opcode.Ldloc, buffer), op(opcode.Ldlen), op(opcode.ConvI4), with(opcode.Blt, loop),
		// result = string.Intern(new string(buffer))
		with(opcode.Ldloc, buffer), with(opcode.Newobj, method(".ctor", edit.InstanceSig(edit.Simple(metadata.ElemVoid), chars))),
		with(opcode.Call, method("Intern", edit.StaticSig(text, text))), with(opcode.Stloc, result),
		// return (cache ??= new string[count])[number] = result
		with(opcode.Ldsfld, cache), with(opcode.Brtrue, store),
		with(opcode.LdcI4, edit.Int(count)), with(opcode.Newarr, stringType), with(opcode.Stsfld, cache),
		store, op(opcode.Ldarg1), with(opcode.Ldloc, result), op(opcode.StelemRef),
		with(opcode.Ldloc, result), op(opcode.Ret),
	}
	decode.SetBody(body)
}
