package translate

import (
	"encoding/binary"
	"slices"
)

// Loop names a loop of some quick code.
type Loop struct {
	// Frame is where that code keeps its variables. The code carries this itself, because another
	// translation of the method, such as one in a later process, may fold differently.
	Frame  string
	Number int
}

// Header returns the index of the loop's first block.
func (l Loop) Header() int { return int(wordAt(l.Frame, frameHeaderWords+l.Number)) }

// sharedFrame is the slot that a method's quick code shares with the code of its loops.
type sharedFrame struct {
	offsets []int32 // by variable: one more than its offset, or zero if the quick code never uses it
	size    int32
	align   int32
	result  int32
	exposed variableSet
	loops   []int32 // their headers
}

// variableSet holds variables by index. The last bit stands for all from there on.
type variableSet uint64

func only(index int) variableSet { return 1 << min(index, 63) }

func (s variableSet) has(index int) bool { return s&only(index) != 0 }

func (s *sharedFrame) reserve(shape *Shape) int32 {
	align := int32(max(shape.align(), 8))
	offset := (s.size + align - 1) &^ (align - 1)
	s.size, s.align = offset+int32(shape.Size()+7)&^7, max(s.align, align)
	return offset
}

// An encoded frame is 32-bit words: result, exposed (two), the number of loops, loops, offsets.
const frameHeaderWords = 4

func (s *sharedFrame) encode() string {
	var text []byte
	for _, word := range slices.Concat([]int32{s.result, int32(s.exposed), int32(s.exposed >> 32), int32(len(s.loops))}, s.loops, s.offsets) {
		text = binary.LittleEndian.AppendUint32(text, uint32(word))
	}
	return string(text)
}

func wordAt(text string, index int) uint32 {
	return binary.LittleEndian.Uint32([]byte(text[4*index:][:4]))
}

func decodeFrame(text string) *sharedFrame {
	words := make([]int32, len(text)/4)
	for i := range words {
		words[i] = int32(wordAt(text, i))
	}
	exposed, lists := variableSet(wordAt(text, 1))|variableSet(wordAt(text, 2))<<32, words[frameHeaderWords:]
	return &sharedFrame{result: words[0], exposed: exposed, loops: lists[:words[3]], offsets: lists[words[3]:]}
}
