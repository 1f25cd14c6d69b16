package dotnet

import (
	"math/bits"
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// Equal integers cannot be told apart, so any sort gives the library's result.
// Sorting by digits has no branch to mispredict, and nothing to compile.
const (
	longestInsertionSort = 16
	shortestRadixSort    = 96
	fewDescents          = 16 // comparisons of keys that are nearly in order are predictable
)

func bindSorting(t *corelib.Table) {
	t.Overrides(corelib.Stubs{"GenericArraySortHelper`1::IntroSort": writeIntegerSort})
}

func writeIntegerSort(s *corelib.Stub) {
	var sort vm.Native
	switch s.For.Owner.Args[0].Kind {
	case types.I1:
		sort = sortSpan[int8]
	case types.U1:
		sort = sortSpan[uint8]
	case types.I2:
		sort = sortSpan[int16]
	case types.U2, types.Char:
		sort = sortSpan[uint16]
	case types.I4:
		sort = sortSpan[int32]
	case types.U4:
		sort = sortSpan[uint32]
	case types.I8, types.I:
		sort = sortSpan[int64]
	case types.U8, types.U:
		sort = sortSpan[uint64]
	default:
		return
	}
	long := s.NewLabel()
	s.ArgAddress(0)
	s.Method(opcode.Call, s.Signature().Params[0].FindMethod("get_Length", 0))
	s.Int(longestInsertionSort)
	s.Branch(opcode.Bgt, long)
	s.Arg(0)
	s.Method(opcode.Call, s.For.Owner.FindMethod("InsertionSort", 1))
	s.Op(opcode.Ret)
	s.Mark(long)
	s.Go(sort)
}

type integer interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

func sortSpan[T integer](c *vm.Call) {
	keys := abi.Slice[T](uintptr(c.Word(0, 0)), int(int32(c.Word(0, 1))))
	descents := 0
	for i := 1; i < len(keys); i++ {
		if keys[i] < keys[i-1] {
			descents++
		}
	}
	switch {
	case descents == 0:
	case len(keys) < shortestRadixSort || descents < fewDescents && len(keys) < mostInScratch:
		slices.Sort(keys)
	default:
		c.Blocking(func() { radixSort(keys) })
	}
}

// mostInScratch bounds the memory that a sort borrows, and keeps its passes within the processor's cache.
const mostInScratch = 1 << 16

// radixSort sorts by bytes: in place from the highest while there are many keys, and then from the lowest.
func radixSort[T integer](keys []T) {
	least := slices.Min(keys)
	span := uint64(slices.Max(keys)) - uint64(least)
	sortDigits(keys, make([]T, min(len(keys), mostInScratch)), least, uint(bits.Len64(span)))
}

// sortDigits sorts keys that, less base, differ only in their lowest width bits.
func sortDigits[T integer](keys, scratch []T, base T, width uint) {
	switch {
	case width == 0:
	case len(keys) < shortestRadixSort:
		slices.Sort(keys)
	case len(keys) <= len(scratch):
		from, to := keys, scratch[:len(keys)]
		for shift := uint(0); shift < width; shift += 8 {
			next := bucketStarts(from, base, shift)
			for _, key := range from {
				place := &next[digit(key, base, shift)]
				to[*place] = key
				*place++
			}
			from, to = to, from
		}
		copy(keys, from)
	default:
		shift := max(width, 8) - 8
		starts := partition(keys, base, shift)
		for i := range len(starts) - 1 {
			sortDigits(keys[starts[i]:starts[i+1]], scratch, base, shift)
		}
	}
}

func digit[T integer](key, base T, shift uint) uint8 {
	return uint8((uint64(key) - uint64(base)) >> (shift & 63))
}

// bucketStarts returns where the keys with each digit begin once they are in order, and then their number.
func bucketStarts[T integer](keys []T, base T, shift uint) (starts [257]int32) {
	for _, key := range keys {
		starts[int(digit(key, base, shift))+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	return starts
}

// partition orders keys by one digit. Each swap settles a key, and does not wait for the one before.
func partition[T integer](keys []T, base T, shift uint) [257]int32 {
	starts := bucketStarts(keys, base, shift)
	next := starts
	for unsettled := true; unsettled; {
		unsettled = false
		for bucket := range len(starts) - 1 {
			for i, end := next[bucket], starts[bucket+1]; i < end; i++ {
				place := &next[digit(keys[i], base, shift)]
				keys[i], keys[*place] = keys[*place], keys[i]
				*place++
				unsettled = true
			}
		}
	}
	return starts
}
