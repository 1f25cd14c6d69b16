package asm

import (
	"hash/maphash"

	"github.com/cil/cil/internal/hashindex"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// An operandMemo remembers what the text of recent operands meant. It forgets on a collision,
// which keeps it small enough to stay in the processor's cache; code tends to use a name in bursts.
type operandMemo []memoEntry

type memoEntry struct {
	text    string
	meaning *ref
	hash    uint32
	class   operandClass
}

const (
	memoSize    = 1 << 13
	textPerMemo = 64 << 10 // a shorter text does not repay the memory
)

func (m operandMemo) find(hash uint64, class operandClass, text string) *ref {
	if e := &m[hash%memoSize]; e.hash == uint32(hash>>32) && e.class == class && e.text == text {
		return e.meaning
	}
	return nil
}

func (m operandMemo) add(hash uint64, class operandClass, text string, meaning *ref) {
	m[hash%memoSize] = memoEntry{text, meaning, uint32(hash >> 32), class}
}

// An opcodeCache stands before the table of instructions, which is asked for every line of code.
type opcodeCache [512]struct {
	packed uint64 // the name, if it has at most 8 bytes, or else its last 8
	op     opcode.Op
	length uint8
}

func (c *opcodeCache) lookup(name string) (opcode.Op, bool) {
	var packed uint64
	for i := range min(len(name), 8) {
		packed = packed<<8 | uint64(name[len(name)-1-i])
	}
	entry := &c[mix(packed, 0)>>55]
	if entry.packed == packed && int(entry.length) == len(name) && name != "" && (len(name) <= 8 || entry.op.Info().Name == name) {
		return entry.op, true
	}
	op, known := opcode.Lookup(name)
	if known {
		entry.packed, entry.op, entry.length = packed, op, uint8(len(name))
	}
	return op, known
}

// A memberTable finds the fields and methods that the module defines.
type memberTable struct {
	members []definedMember
	index   hashindex.Index
	seed    maphash.Seed
}

type memberKey struct {
	owner metadata.Token
	sig   uint32
	name  string
}

type definedMember struct {
	memberKey
	token metadata.Token
}

func (t *memberTable) reserve(n int) {
	t.members, t.seed = make([]definedMember, 0, n), maphash.MakeSeed()
	t.index.Reserve(n)
}

func (t *memberTable) hash(key memberKey) uint64 {
	return mix(maphash.String(t.seed, key.name), uint64(key.owner)<<32|uint64(key.sig))
}

// mix folds a number into a hash.
func mix(hash, number uint64) uint64 {
	hash = (hash ^ number) * 0x9E3779B97F4A7C15
	return hash ^ hash>>32
}

func (t *memberTable) lookup(hash uint64, key memberKey) (metadata.Token, bool) {
	i, found := t.index.Find(hash, func(i uint32) bool { return t.members[i].memberKey == key })
	if !found {
		return 0, false
	}
	return t.members[i].token, true
}

func (t *memberTable) find(key memberKey) (metadata.Token, bool) { return t.lookup(t.hash(key), key) }

// add returns the earlier member if the key is taken.
func (t *memberTable) add(key memberKey, token metadata.Token) (first metadata.Token, added bool) {
	hash := t.hash(key)
	if first, taken := t.lookup(hash, key); taken {
		return first, false
	}
	t.index.Add(hash, uint32(len(t.members)))
	t.members = append(t.members, definedMember{key, token})
	return token, true
}
