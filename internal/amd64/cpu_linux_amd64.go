package amd64

import (
	"os"
	"sync"
)

// CPUID runs that instruction.
func CPUID(leaf, subleaf uint32) (a, b, c, d uint32)

func xgetbv() uint32

// level returns the processor's x86-64 level, as far as it matters here: 1, 2 or 3.
// CPUID is slow in a virtual machine, so nothing asks before it must.
func level() int {
	levelOnce.Do(func() { knownLevel = detectLevel() })
	return knownLevel
}

var (
	levelOnce  sync.Once
	knownLevel int
)

func detectLevel() int {
	const (
		ssse3, fma, sse41, sse42, popcnt, osxsave, avx = 1 << 9, 1 << 12, 1 << 19, 1 << 20, 1 << 23, 1 << 27, 1 << 28
		bmi1, avx2, bmi2                               = 1 << 3, 1 << 5, 1 << 8
		lzcnt                                          = 1 << 5
		vectorState                                    = 6
	)
	has := func(bits, wanted uint32) bool { return bits&wanted == wanted }
	_, _, basic, _ := CPUID(1, 0)
	if !has(basic, ssse3|sse41|sse42|popcnt) {
		return 1
	}
	if !has(basic, fma|osxsave|avx) || !has(xgetbv(), vectorState) {
		return 2
	}
	_, structured, _, _ := CPUID(7, 0) // there, since XSAVE needs leaf 13
	_, _, extended, _ := CPUID(0x8000_0001, 0)
	if !has(structured, bmi1|avx2|bmi2) || !has(extended, lzcnt) {
		return 2
	}
	return 3
}

// Available reports whether this machine can run the engine's code.
func Available() bool { return level() >= 2 }

// HasAVX2 reports whether new engines use AVX2, BMI, FMA and LZCNT.
func HasAVX2() bool { return level() >= 3 && os.Getenv("CIL_NO_AVX") == "" }
