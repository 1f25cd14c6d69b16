package metadata

// MaxUint is the largest compressed unsigned integer.
const MaxUint = 1<<29 - 1

// Uint decodes the compressed unsigned integer at the start of b
// (ECMA-335 II.23.2) and returns it with its width: 1, 2 or 4 bytes.
//
// A value stored wider than it needs to be is accepted. If b ends early or
// starts with the bits 111, n is 0.
func Uint(b []byte) (v uint32, n int) {
	switch {
	case len(b) >= 1 && b[0] < 0x80:
		return uint32(b[0]), 1
	case len(b) >= 2 && b[0] < 0xC0:
		return uint32(b[0]&0x3F)<<8 | uint32(b[1]), 2
	case len(b) >= 4 && b[0] < 0xE0:
		return uint32(b[0]&0x1F)<<24 | uint32(b[1])<<16 | uint32(b[2])<<8 | uint32(b[3]), 4
	}
	return 0, 0
}

// Int is like [Uint] for a signed integer, whose sign is rotated into the lowest bit.
func Int(b []byte) (v int32, n int) {
	u, n := Uint(b)
	v = int32(u >> 1)
	if u&1 != 0 {
		v -= [...]int32{1: 1 << 6, 2: 1 << 13, 4: 1 << 28}[n]
	}
	return v, n
}

// AppendUint appends the compressed form of v, which must not exceed [MaxUint].
func AppendUint(b []byte, v uint32) []byte {
	switch {
	case v < 1<<7:
		return appendWidth(b, v, 1)
	case v < 1<<14:
		return appendWidth(b, v, 2)
	}
	return appendWidth(b, v, 4)
}

// AppendInt appends the compressed form of v, which must fit in 29 bits.
func AppendInt(b []byte, v int32) []byte {
	rotated := uint32(v)<<1 | uint32(v)>>31
	switch {
	case -1<<6 <= v && v < 1<<6:
		return appendWidth(b, rotated, 1)
	case -1<<13 <= v && v < 1<<13:
		return appendWidth(b, rotated, 2)
	}
	return appendWidth(b, rotated, 4)
}

func appendWidth(b []byte, v uint32, width int) []byte {
	switch width {
	case 1:
		return append(b, byte(v)&0x7F)
	case 2:
		return append(b, 0x80|byte(v>>8)&0x3F, byte(v))
	}
	return append(b, 0xC0|byte(v>>24)&0x1F, byte(v>>16), byte(v>>8), byte(v))
}
