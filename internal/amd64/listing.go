package amd64

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/cil/cil/internal/amd64/codegen"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// Instruction is one line of a listing.
type Instruction struct {
	Offset int
	Bytes  []byte
	Text   string // in Intel's syntax, with symbols by name and branch targets as offsets
	Pos    ir.Pos
}

// List compiles f, on any system, and returns its instructions, each with the position that it comes from.
func List(f *ir.Func, avx2 bool) ([]Instruction, error) {
	compiler := codegen.Compiler{Options: codegen.Options{AVX2: avx2, MarkAll: true}}
	object, err := compiler.Compile(f)
	if err != nil {
		return nil, err
	}
	return Disassemble(object)
}

// Disassemble lists compiled code. Unlike List, it knows exact positions only for calls and what can fault.
func Disassemble(o *engine.Object) ([]Instruction, error) {
	body, err := link.ParseBody(o.Body)
	if err != nil {
		return nil, err
	}
	targets := map[int]int{}
	for offset, target := range body.Relocations {
		targets[offset] = target
	}
	tables := body.Tables()
	var listing []Instruction
	for offset := 0; offset < int(body.TextSize); {
		inst, err := decode(body.Code[offset:])
		if err != nil {
			return nil, fmt.Errorf("machine code at offset %#x: %w", offset, err)
		}
		end := offset + inst.Len
		text := spell(inst)
		if name, ok := relativeName(o, &body, targets, offset, inst); ok {
			text = replaceRelative(text, name)
		}
		listing = append(listing, Instruction{offset, body.Code[offset:end], text, tables.MarkAt(int32(offset)).Pos})
		offset = end
	}
	return listing, nil
}

func decode(code []byte) (x86asm.Inst, error) {
	// The decoder takes the next byte for an operand, which this instruction does not have.
	if vzeroupper := []byte{0xC5, 0xF8, 0x77}; bytes.HasPrefix(code, vzeroupper) {
		return x86asm.Inst{Op: x86asm.VZEROUPPER, Mode: 64, Len: len(vzeroupper)}, nil
	}
	return x86asm.Decode(code, 64)
}

func spell(inst x86asm.Inst) string {
	if memory, _ := inst.Args[0].(x86asm.Mem); inst.Op == x86asm.NOP && memory.Base != x86asm.RIP {
		return "nop" // padding, whose operands only make it longer
	}
	return strings.Replace(x86asm.IntelSyntax(inst, 0, nil), ", ptr [", ", [", 1)
}

// relativeName names what an instruction refers to by its distance, if anything.
func relativeName(o *engine.Object, body *link.Body, targets map[int]int, offset int, inst x86asm.Inst) (string, bool) {
	end := offset + inst.Len
	for field := offset; field < end; field++ {
		target, ok := targets[field]
		if !ok {
			continue
		}
		if target < int(link.NumStubs) {
			return link.Stub(target).String(), true
		}
		name := o.Symbols[target-int(link.NumStubs)].String()
		if addend := int(int32(binary.LittleEndian.Uint32(body.Code[field:]))) + end - field; addend != 0 {
			name += fmt.Sprintf("%+d", addend)
		}
		return name, true
	}
	for _, arg := range inst.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			return fmt.Sprintf("%04x", end+int(arg)), true
		case x86asm.Mem:
			// The decoder gives no base for a relative operand with a VEX prefix.
			if at := end + int(int32(arg.Disp)); (arg.Base == x86asm.RIP || arg.Base == 0 && arg.Index == 0) && at >= 0 && at+8 <= len(body.Code) {
				if at >= len(body.Code)-8*int(body.JumpTargets) {
					return "jump table", true
				}
				return fmt.Sprintf("constant %#x", binary.LittleEndian.Uint64(body.Code[at:])), true
			}
		}
	}
	return "", false
}

func replaceRelative(text, name string) string {
	if before, rest, ok := strings.Cut(text, "["); ok {
		_, after, _ := strings.Cut(rest, "]")
		return before + "[" + name + "]" + after
	}
	mnemonic, _, _ := strings.Cut(text, " ")
	return mnemonic + " " + name
}
