package keyword

import "strings"

// The kinds of custom debug information in a portable PDB that have directives of their own.
const (
	DebugAsyncSteps    = "54FD2AC5-E925-401A-9C2A-F94F171072F8"
	DebugHoistedScopes = "6DA9A61E-F8C7-4874-BE62-68BC5630DF71"
	DebugTupleNames    = "ED9FDF71-8879-4747-8ED3-FE5EDE3CE710"
	DebugTypeDocuments = "932E74BC-DBA9-4478-8D46-0F32A7BAB3D3"
)

// debugKinds names those that hold no token and no offset in code, so that their bytes outlast an edit.
var debugKinds = [...]struct{ word, guid string }{
	{"dynamic", "83C563C4-B4F3-47D5-B824-BA5441477EA8"},
	{"slotmap", "755F52A8-91C5-45BE-B4B8-209571E552BD"},
	{"lambdamap", "A643004C-0240-496F-A783-30D64F4979DE"},
	{"statemap", "8B78CD68-2EDE-420B-980B-E15884B8AAA3"},
	{"primaryconstructor", "9D40ACE1-C703-4D0E-BF41-7243060A8FB5"},
	{"defaultnamespace", "58B2EAB6-209F-4E4E-A22C-B2D0F910C782"},
	{"source", "0E8A571B-6926-466E-B4AD-8AB04611F5FE"},
	{"sourcelink", "CC110556-A091-4D38-9FEC-25AB9A351A6A"},
	{"references", "7E4D4708-096E-4C5C-AEDA-CB10BA6A740D"},
	{"options", "B5FEEC05-8CD0-4A83-96DA-466284BB4BD8"},
}

// DebugWord returns the word for a kind of custom debug information, or "".
func DebugWord(guid string) string {
	for _, kind := range debugKinds {
		if strings.EqualFold(kind.guid, guid) {
			return kind.word
		}
	}
	return ""
}

// DebugGUID is the inverse of DebugWord.
func DebugGUID(word string) string {
	for _, kind := range debugKinds {
		if kind.word == word {
			return kind.guid
		}
	}
	return ""
}
