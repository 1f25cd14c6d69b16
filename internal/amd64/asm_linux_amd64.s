#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// Offsets in the kernel's ucontext and siginfo.
#define context_r15 96
#define context_rsp 160
#define context_rip 168
#define context_flags 176
#define info_code 8
#define info_address 16

#define SI_KERNEL 0x80

// In Go's record of a goroutine. Its linker relies on this offset too.
#define g_m 48

// RUN calls the Go function in DX without a wrapper, whose frame would be gone by the time that it is needed.
#define RUN \
	MOVQ  (TLS), R14; \
	XORPS X15, X15; \
	MOVQ  (DX), AX; \
	CALL  AX

// func alternate(t *thread, state *link.Thread, stub uintptr, enter, exit func())
//
// Control passes to and from generated code by jumps, and Go is called from here,
// so that calls and returns stay paired and the processor predicts every return.
TEXT ·alternate(SB), 0, $16-40
	NO_LOCAL_POINTERS

again:
	MOVQ enter+24(FP), DX
	RUN
	MOVQ state+8(FP), R15
	MOVQ stub+16(FP), AX

	// LEAQ back(PC), CX; JMP AX; back:
	BYTE $0x48; BYTE $0x8D; BYTE $0x0D; LONG $2
	BYTE $0xFF; BYTE $0xE0

	LEAQ  16(SP), BP
	MOVQ  exit+32(FP), DX
	RUN
	MOVQ  t+0(FP), AX
	MOVQ  AX, 0(SP)
	CALL  ·nextStub(SB)
	MOVQ  8(SP), AX
	MOVQ  AX, stub+16(FP)
	TESTQ AX, AX
	JNE   again
	RET

// ZONE replaces the address in CX by the kind of code that it is.
#define ZONE \
	SHRQ    $const_zoneShift, CX; \
	XORL    R8, R8; \
	CMPQ    CX, $const_numZones; \
	CMOVQCC R8, CX; \
	LEAQ    ·zones(SB), R8; \
	MOVBLZX (R8)(CX*1), CX

// handleSignal has C's convention: DI is the signal, SI the siginfo and DX the
// ucontext. In generated code, it sends the thread to a stub that returns to Go.
TEXT handleSignal<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ context_rip(DX), AX
	MOVQ context_r15(DX), R9
	MOVQ AX, CX
	ZONE
	CMPL DI, $const_interruptNumber
	JEQ  interrupt
	CMPL DI, $const_abortNumber
	JEQ  elsewhere
	CMPL info_code(SI), $0
	JLE  chain // sent by a process
	MOVQ info_address(SI), R10
	CMPL CX, $const_noCode
	JNE  fault

	// A call through a bad function pointer has left its return address.
	CMPQ AX, R10
	JNE  elsewhere
	MOVQ context_rsp(DX), CX
	MOVQ (CX), CX
	ZONE
	CMPL CX, $const_methodCode
	JEQ  fault
	MOVQ CX, R11
	JMP  search

elsewhere:
	XORL R11, R11

	// Is this C, on a stack of ours? R11 is not zero if a stub made a bad call.
search:
	LEAQ ·stacks+stackList_entries(SB), R8

next:
	MOVQ    (R8), R9
	TESTQ   R9, R9
	JEQ     chain
	ADDQ    $8, R8
	MOVWLZX R9, CX
	SUBQ    CX, R9
	SHLQ    $const_stackUnitShift, CX
	SUBQ    R9, CX
	ADDQ    context_rsp(DX), CX
	JLE     next
	CMPQ    R9, context_rsp(DX)
	JLS     next
	SUBQ    $const_threadSize, R9
	CMPL    const_threadInC(R9), $0
	JNE     crash
	TESTL   R11, R11
	JNE     fault
	JMP     chain

crash:
	CMPL DI, $const_abortNumber
	JEQ  abort
	MOVQ R10, const_threadFaultAddress(R9)
	MOVQ R9, context_r15(DX)
	MOVQ const_threadCrashStub(R9), AX
	MOVQ AX, context_rip(DX)
	RET

	// C has given up. The process ends as it would without Go, which would list its goroutines.
abort:
	LEAQ ·defaultAction(SB), SI
	XORL DX, DX
	MOVL $8, R10
	MOVL $const_sigactionCall, AX
	SYSCALL
	MOVL $const_getpidCall, AX
	SYSCALL
	MOVL DI, SI
	MOVL AX, DI
	MOVL $const_killCall, AX
	SYSCALL
	RET

fault:
	// The kernel does not report an address that is not canonical.
	MOVQ    $-1, CX
	CMPL    info_code(SI), $SI_KERNEL
	CMOVQEQ CX, R10
	MOVQ    R10, const_threadFaultAddress(R9)
	MOVQ    AX, const_threadPC(R9)
	MOVQ    const_threadFaultStub(R9), AX
	MOVQ    AX, context_rip(DX)
	RET

interrupt:
	CMPL CX, $const_methodCode
	JNE  chain
	CMPL const_threadInterruptWanted(R9), $0
	JEQ  chain
	MOVL $0, const_threadInterruptWanted(R9)
	MOVQ AX, const_threadPC(R9)
	MOVQ context_flags(DX), AX
	MOVQ AX, const_threadFlags(R9)
	MOVQ const_threadInterruptStub(R9), AX
	MOVQ AX, context_rip(DX)

	// Go may have sent the same signal meanwhile, so it hears of this one too.
chain:
	LEAQ ·previousHandlers(SB), AX
	MOVL DI, DI
	MOVQ (AX)(DI*8), AX
	JMP  AX

// func signalHandlerAddress() uintptr
TEXT ·signalHandlerAddress(SB), NOSPLIT, $0-8
	LEAQ handleSignal<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// func CPUID(leaf, subleaf uint32) (a, b, c, d uint32)
TEXT ·CPUID(SB), NOSPLIT, $0-24
	MOVL leaf+0(FP), AX
	MOVL subleaf+4(FP), CX
	CPUID
	MOVL AX, a+8(FP)
	MOVL BX, b+12(FP)
	MOVL CX, c+16(FP)
	MOVL DX, d+20(FP)
	RET

// func xgetbv() uint32
TEXT ·xgetbv(SB), NOSPLIT, $0-4
	XORL CX, CX
	XGETBV
	MOVL AX, ret+0(FP)
	RET

// func currentM() uintptr
TEXT ·currentM(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ g_m(AX), AX
	MOVQ AX, ret+0(FP)
	RET
