package types

import (
	"fmt"
	"strings"
)

// ErrorKind says which exception .NET throws for an Error.
type ErrorKind uint8

// The kinds of Error.
const (
	TypeLoad ErrorKind = iota
	MissingMethod
	MissingField
	FileNotFound
	BadImage
	Ambiguous
	EntryPointNotFound
	MethodAccess
	FieldAccess
	TypeAccess
)

var exceptionNames = [...]string{
	TypeLoad:           "TypeLoadException",
	MissingMethod:      "MissingMethodException",
	MissingField:       "MissingFieldException",
	FileNotFound:       "FileNotFoundException",
	BadImage:           "BadImageFormatException",
	Ambiguous:          "AmbiguousImplementationException",
	EntryPointNotFound: "EntryPointNotFoundException",
	MethodAccess:       "MethodAccessException",
	FieldAccess:        "FieldAccessException",
	TypeAccess:         "TypeAccessException",
}

// Exception names the exception class for k.
func (k ErrorKind) Exception() (namespace, name string) {
	switch k {
	case FileNotFound:
		return "System.IO", exceptionNames[k]
	case Ambiguous:
		return "System.Runtime", exceptionNames[k]
	}
	return "System", exceptionNames[k]
}

// Error is a failure to load, find or use a type or member.
type Error struct {
	Kind    ErrorKind
	Message string
	Name    string // the type, member or assembly at fault
	Absent  bool   // for TypeLoad: there is no such type, as opposed to one that breaks a rule
	Err     error  // the cause, if it came from another package
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Err }

// loadError reports a type that breaks a rule. The reason follows "it".
func (t *Type) loadError(reason string, args ...any) *Error {
	name := t.ReflectionName()
	message := fmt.Sprintf("Could not load type '%s' from assembly '%s' because %s.", name, t.Module.Name(), fmt.Sprintf(reason, args...))
	return &Error{Kind: TypeLoad, Name: name, Message: message}
}

func (m *Module) badImage(format string, args ...any) *Error {
	return &Error{Kind: BadImage, Name: m.Name(), Message: fmt.Sprintf("Bad metadata in '%s': %s.", m.Name(), fmt.Sprintf(format, args...))}
}

func (m *Module) missingType(name string) *Error {
	message := fmt.Sprintf("Could not load type '%s' from assembly '%s'%s.", name, m.Name(), m.location())
	return &Error{Kind: TypeLoad, Name: name, Message: message + m.genericNamesake(name), Absent: true}
}

// genericNamesake helps one who wrote List for List`1.
func (m *Module) genericNamesake(fullName string) string {
	const commonArities = 4
	dot := strings.LastIndexByte(fullName, '.')
	for arity := 1; arity <= commonArities; arity++ {
		namespace, name := fullName[:max(dot, 0)], fmt.Sprintf("%s`%d", fullName[dot+1:], arity)
		if f := m.File(); f.FindTypeDef(namespace, name) != 0 || f.FindExportedType(namespace, name) != 0 {
			return " The name of a generic type ends in the number of its parameters, as in " + name + "."
		}
	}
	return ""
}

func (m *Module) location() string {
	if m.Path == "" {
		return ""
	}
	return " (" + m.Path + ")"
}
