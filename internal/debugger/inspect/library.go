package inspect

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// recogniseEveryday picks out the core library's types that people know by their text or
// their elements. One whose fields are not the expected ones stays a record.
func (s *shape) recogniseEveryday(class *types.Type) {
	switch class.Namespace + "." + class.Name {
	case "System.Collections.Generic.List`1":
		s.keep(list, "_items", "_size")
	case "System.Collections.Generic.Dictionary`2":
		s.keep(dictionary, "_entries", "_count", "_freeCount")
		s.keep(builtinDictionary, "_entries", "_count", "_used")
	case "System.Collections.Generic.HashSet`1":
		s.keep(set, "_entries", "_count", "_freeCount")
	case "System.Text.StringBuilder":
		s.keep(stringBuilder, "m_ChunkChars", "m_ChunkLength", "m_ChunkPrevious", "m_ChunkOffset")
		s.keep(builtinStringBuilder, "_chars", "_length")
	case "System.Decimal":
		s.keep(decimal, "_flags", "_hi32", "_lo64")
	case "System.DateTime":
		s.keep(dateTime, "_dateData")
	case "System.TimeSpan":
		s.keep(timeSpan, "_ticks")
	case "System.Guid":
		s.keep(guid, "_a", "_b", "_c", "_d", "_e", "_f", "_g", "_h", "_i", "_j", "_k")
	}
}

func fieldAs[T any](c contents, i int) T { return *abi.At[T](c.at(i).Address) }

// hashTable lists the entries in use.
func (p *printer) hashTable(c contents, depth int) {
	left := int(fieldAs[int32](c, 1))
	if c.shape.form != builtinDictionary {
		left -= int(fieldAs[int32](c, 2))
	}
	if left == 0 {
		p.text("{}")
		return
	}
	entries := p.elementsOf(fieldAs[vm.Ref](c, 0))
	p.text("{")
	for i, separator := 0, ""; i < entries.count && left > 0; i++ {
		key, value, inUse := p.entry(c.shape.form, entries.at(i))
		if !inUse {
			continue
		}
		if p.text(separator); depth == 0 || len(p.out) > p.end {
			if p.text("…"); separator != "" {
				p.text(" " + strconv.Itoa(left) + " more")
			}
			break
		}
		if p.value(key, depth-1); c.shape.form != set {
			p.text(": ")
			p.value(value, depth-1)
		}
		separator, left = ", ", left-1
	}
	p.text("}")
}

// entry reads one whose fields are a hash, a link, and then what is stored.
func (p *printer) entry(table form, location Value) (key, value Value, inUse bool) {
	fields := p.open(location)
	if table == builtinDictionary {
		pair := p.open(fields.at(2))
		return pair.at(0), pair.at(1), fieldAs[int32](fields, 0) != 0
	}
	return fields.at(2), fields.at(fields.count - 1), fieldAs[int32](fields, 1) >= -1
}

// filled returns the characters that are in use, given an array and a length.
func filled(c contents) []uint16 {
	array := fieldAs[vm.Ref](c, 0)
	if array == 0 {
		return nil
	}
	return abi.Slice[uint16](vm.Data(array), min(int(fieldAs[int32](c, 1)), array.Length()))
}

// stringBuilder joins the chunks that hold the start of the text. They are linked from last to first.
func (p *printer) stringBuilder(c contents) {
	var chunks [][]uint16
	for {
		offset, previous := fieldAs[int32](c, 3), fieldAs[vm.Ref](c, 2)
		if int(offset) <= p.chars {
			chunks = append(chunks, filled(c))
		}
		if offset <= 0 || previous == 0 {
			break
		}
		c.data = uintptr(previous) + abi.DataOffset
	}
	var chars []uint16
	for _, chunk := range slices.Backward(chunks) {
		chars = append(chars, chunk[:min(len(chunk), p.chars+1)]...)
	}
	p.quoted('"', chars)
}

func decimalText(flags int32, high uint32, low uint64) string {
	number := new(big.Int).SetUint64(uint64(high))
	digits := number.Lsh(number, 64).Or(number, new(big.Int).SetUint64(low)).String()
	if scale := int(uint8(flags >> 16)); scale > 0 {
		digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits
		digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	if flags < 0 {
		return "-" + digits
	}
	return digits
}

const ticksPerSecond = 10_000_000

// dateTimeText reads ticks since the year 1, under two bits that give the kind.
func dateTimeText(data uint64) string {
	const utc = 1
	ticks := int64(data << 2 >> 2)
	text := time.Unix(time.Time{}.Unix()+ticks/ticksPerSecond, ticks%ticksPerSecond*100).UTC().Format("2006-01-02T15:04:05.9999999")
	if data>>62 == utc {
		return text + "Z"
	}
	return text
}

// timeSpanText gives .NET's constant format, [-][d.]hh:mm:ss[.fffffff].
func timeSpanText(signed int64) string {
	text, ticks := "", uint64(signed)
	if signed < 0 {
		text, ticks = "-", -ticks
	}
	seconds := ticks / ticksPerSecond
	if days := seconds / (24 * 3600); days > 0 {
		text += fmt.Sprintf("%d.", days)
	}
	text += fmt.Sprintf("%02d:%02d:%02d", seconds/3600%24, seconds/60%60, seconds%60)
	if fraction := ticks % ticksPerSecond; fraction > 0 {
		text += fmt.Sprintf(".%07d", fraction)
	}
	return text
}

func guidText(b []byte) string {
	order := binary.LittleEndian
	return fmt.Sprintf("%08x-%04x-%04x-%x-%x", order.Uint32(b), order.Uint16(b[4:]), order.Uint16(b[6:]), b[8:10], b[10:16])
}
