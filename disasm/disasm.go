// Package disasm prints an assembly as ILAsm text that assembles back to the
// same assembly. It needs none of the assemblies that the file refers to.
//
// [Write] prints a whole module or a selection of it, [Names] prints single
// types, members and instructions, and [Diff] compares two modules.
package disasm

import (
	"errors"
	"io"

	"github.com/cil/cil/metadata"
)

// Options adjusts the text. The zero value gives all of a module and nothing else.
type Options struct {
	// PDB supplies the names of locals, .line and the other directives that give a PDB back.
	PDB *metadata.PDB
	// NoLines takes only the names of locals from PDB.
	NoLines bool
	// Source, if set, returns the text of a Document row of PDB, or nil. Its
	// lines are shown above their code. It may be called concurrently.
	Source func(document uint32) []byte

	// SaveResource stores a resource beside the text and returns the file name
	// that it chose. The name it is given comes from the assembly and is not
	// safe as a path. If it is nil, leaving a resource out is a warning.
	SaveResource func(name string, data []byte) (file string, err error)

	// Only selects types and members, in place of the whole module. A pattern is
	// TYPE or TYPE::MEMBER, in which * and ? are wildcards. TYPE may leave out
	// the namespace, enclosing types and `N. MEMBER may end in a signature, as in
	// Max(int32(int32,int32)).
	Only []string
	// Access selects types and members by accessibility. 0 selects all.
	Access Access

	Bytes   bool // show the bytes of each instruction
	Tokens  bool // show metadata tokens
	Headers bool // show the PE, CLI and metadata headers
	Tables  bool // show every row of every table

	VerbalAttributes bool // spell out attribute arguments where the syntax allows
	RawClauses       bool // give exception clauses by label, not as blocks
	QuoteAllNames    bool
	TypeList         bool // list the types in their order first, with .typelist
	Forward          bool // declare the types before defining them

	NoCode       bool // leave out method bodies
	NoAttributes bool // leave out custom attributes
}

// A Problem is something that the text does not carry faithfully. It is marked there too.
type Problem struct {
	Damage  bool           // the file is at fault; otherwise ILAsm cannot say the thing
	Token   metadata.Token // of the type or member, or 0
	Message string
}

func (p Problem) String() string {
	if p.Token == 0 {
		return p.Message
	}
	return p.Token.Table().String() + " " + p.Token.String() + ": " + p.Message
}

// ErrNoMatch is wrapped by the error for a pattern that selects nothing.
var ErrNoMatch = errors.New("no type or member matches")

// Write prints f to w, in whole lines and using several cores. A damaged file
// is printed as far as it can be read, and is no error: check the problems.
func Write(w io.Writer, f *metadata.File, options Options) ([]Problem, error) {
	m := newModule(f, options)
	m.index()
	steps, err := m.plan()
	if err != nil {
		return nil, err
	}
	if err := m.saveResources(); err != nil {
		return nil, err
	}
	return m.render(w, steps)
}
