package x64_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/cil/cil/internal/amd64/x64"
)

func assemble(avx bool, emit func(*x64.Assembler)) []byte {
	a := x64.Assembler{AVX: avx}
	a.Reset()
	emit(&a)
	a.Layout()
	code, _ := a.Finish(nil, nil)
	return code
}

func decode(t *testing.T, code []byte) x86asm.Inst {
	t.Helper()
	inst, err := x86asm.Decode(code, 64)
	if err != nil {
		t.Fatalf("%x: %v", code, err)
	}
	return inst
}

func TestInstructions(t *testing.T) {
	const x9 = x64.X0 + 9
	m := x64.Indexed(x64.R13, x64.R9, 4, -8)
	for want, emit := range map[string]func(*x64.Assembler){
		"mov byte ptr [rax], sil":                     func(a *x64.Assembler) { a.Store(1, x64.Mem(x64.RAX, 0), x64.RSI) },
		"mov word ptr [r13+4*r9-0x8], 0x1234":         func(a *x64.Assembler) { a.StoreImm(2, m, 0x1234) },
		"mov r10d, -0x1":                              func(a *x64.Assembler) { a.MovImm(x64.R10, 1<<32-1) },
		"mov r10, -0x2":                               func(a *x64.Assembler) { a.MovImm(x64.R10, -2) },
		"mov rdx, 0x100000000":                        func(a *x64.Assembler) { a.MovImm(x64.RDX, 1<<32) },
		"movzx eax, dil":                              func(a *x64.Assembler) { a.Op(x64.LoadU8, x64.RAX, x64.R(x64.RDI)) },
		"setl bpl":                                    func(a *x64.Assembler) { a.Set(x64.Less, x64.RBP) },
		"cmp byte ptr [rsp], 0x7f":                    func(a *x64.Assembler) { a.ALUImm(x64.Cmp, 1, x64.Mem(x64.RSP, 0), 127) },
		"sub r8, 0x80":                                func(a *x64.Assembler) { a.ALUImm(x64.Sub, 8, x64.R(x64.R8), 128) },
		"lea rcx, ptr [8*r12+0x5]":                    func(a *x64.Assembler) { a.Lea(x64.RCX, x64.Scaled(x64.R12, 8, 5)) },
		"bswap r11":                                   func(a *x64.Assembler) { a.ByteSwap(8, x64.R11) },
		"sarx r9, rdx, r14":                           func(a *x64.Assembler) { a.Vex(x64.Sarx|x64.W, x64.R9, x64.R14, x64.R(x64.RDX)) },
		"vaddsd xmm9, xmm0, qword ptr [r13+4*r9-0x8]": func(a *x64.Assembler) { a.Vector3(x64.VAdd.Scalar(8), x9, x64.X0, m) },
		"vmovups ymmword ptr [rbp], ymm9":             func(a *x64.Assembler) { a.VectorStore(32, x64.Mem(x64.RBP, 0), x9) },
	} {
		code := assemble(true, emit)
		inst := decode(t, code)
		if got := x86asm.IntelSyntax(inst, 0, nil); got != want || inst.Len != len(code) {
			t.Errorf("%x: got %q, want %q", code, got, want)
		}
	}
}

func TestEveryAddressForm(t *testing.T) {
	for base := range x64.X0 {
		for index := range x64.X0 {
			for i, offset := range []int32{0, -128, 128, 1 << 30} {
				operand, want := x64.Mem(base, offset), x86asm.Mem{Base: x86asm.RAX + x86asm.Reg(base), Disp: int64(offset)}
				if index != x64.RSP {
					operand, want.Index, want.Scale = x64.Indexed(base, index, 1<<i, offset), x86asm.RAX+x86asm.Reg(index), 1<<i
				}
				for _, avx := range []bool{false, true} {
					code := assemble(avx, func(a *x64.Assembler) { a.VectorMov(8, x64.X0+index, operand) })
					inst := decode(t, code)
					got, _ := inst.Args[1].(x86asm.Mem)
					if got.Index == 0 {
						got.Scale = 0
					}
					if got != want || inst.Len != len(code) || !strings.Contains(x86asm.IntelSyntax(inst, 0, nil), fmt.Sprintf("xmm%d,", index)) {
						t.Fatalf("%x is %v, want %v", code, inst, want)
					}
				}
			}
		}
	}
}

// TestBranchesReachTheirLabels lays out random code, in which each label is followed by its own number.
func TestBranchesReachTheirLabels(t *testing.T) {
	const count = 40
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var targets []int
		code := assemble(false, func(a *x64.Assembler) {
			var labels [count]x64.Label
			for i := range labels {
				labels[i] = a.NewLabel()
			}
			for i, label := range labels {
				if random.IntN(8) == 0 {
					a.AlignLoop(labels[min(i+2, count-1)])
				}
				a.Bind(label)
				a.MovImm(x64.RAX, int64(i))
				for range random.IntN(20) {
					a.Push(x64.RAX)
				}
				target := random.IntN(count)
				if targets = append(targets, target); i%2 == 0 {
					a.Jump(labels[target])
				} else {
					a.Branch(x64.Less, labels[target])
				}
			}
		})
		for at := 0; at < len(code); {
			inst := decode(t, code[at:])
			at += inst.Len
			if distance, ok := inst.Args[0].(x86asm.Rel); ok {
				if got := decode(t, code[at+int(distance):]).Args[1]; got != x86asm.Imm(targets[0]) {
					t.Fatalf("seed %d: a branch to label %d reaches %v", seed, targets[0], got)
				}
				targets = targets[1:]
			}
		}
		if len(targets) > 0 {
			t.Fatalf("seed %d: branches are missing", seed)
		}
	}
}
