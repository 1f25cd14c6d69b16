package dotnet

import (
	"bytes"
	"encoding/binary"
	"sort"
	"unicode/utf16"
)

// resourceTable looks up strings in one of the class library's own .resources files.
type resourceTable struct {
	hashes, positions []byte // a sorted int32 for each name, and where in names it is
	names, values     []byte
}

func int32At(data []byte, index int) int {
	return int(int32(binary.LittleEndian.Uint32(data[4*index:])))
}

// counted splits off bytes that follow their length.
func counted(data []byte) (field, rest []byte) {
	length, width := binary.Uvarint(data)
	return data[width:][:length], data[width:][length:]
}

// parseResources accepts version 2 of the format, with no types of its own.
func parseResources(data []byte) (table resourceTable, ok bool) {
	const magic, version = 0xBEEFCACE, 2
	if len(data) < 12 || binary.LittleEndian.Uint32(data) != magic {
		return table, false
	}
	start := 12 + int32At(data, 2)
	header := data[start:]
	if int32At(header, 0) != version || int32At(header, 2) != 0 {
		return table, false
	}
	size := 4 * int32At(header, 1)
	rest := data[(start+12+7)&^7:]
	return resourceTable{
		hashes: rest[:size], positions: rest[size : 2*size],
		names: rest[2*size+4:], values: data[int32At(rest[2*size:], 0):],
	}, true
}

func (t *resourceTable) find(key string) (text string, ok bool) {
	const stringType = 1
	hash := int32(5381)
	var name []byte
	for _, unit := range utf16.Encode([]rune(key)) {
		hash = (hash<<5 + hash) ^ int32(unit)
		name = binary.LittleEndian.AppendUint16(name, unit)
	}
	count := len(t.hashes) / 4
	first := sort.Search(count, func(i int) bool { return int32At(t.hashes, i) >= int(hash) })
	for i := first; i < count && int32At(t.hashes, i) == int(hash); i++ {
		if candidate, rest := counted(t.names[int32At(t.positions, i):]); bytes.Equal(candidate, name) {
			if value := t.values[int32At(rest, 0):]; value[0] == stringType {
				field, _ := counted(value[1:])
				return string(field), true
			}
		}
	}
	return "", false
}
