package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/native"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
)

// listNative serves disasm --native.
func (job *disassembly) listNative(patterns []string) error {
	assembly, err := input.Open(job.input)
	if err != nil {
		return err
	}
	methods, err := selectMethods(assembly.File, patterns)
	if err != nil {
		return err
	}
	var pdb *metadata.PDB
	if !job.noPDB {
		pdb, _ = assembly.Symbols() // It would only name the locals.
	}
	compiler, err := native.Open(assembly.File, disasm.NewNames(assembly.File, pdb))
	if err != nil {
		return err
	}
	defer compiler.Close()

	var status error
	write := func(w io.Writer) error {
		for _, method := range methods {
			listing, err := compiler.List(method)
			if err != nil {
				fmt.Fprintf(os.Stderr, "%s: error: %s\n", job.input, diag.Printable(err.Error()))
				status = exitStatus(exitBadInput)
			} else if _, err := io.WriteString(w, listing.Text(job.options.Bytes)); err != nil {
				return err
			}
		}
		return nil
	}
	if job.output == "" {
		err = write(os.Stdout)
	} else if err = safefile.CheckDistinct(job.output, job.input); err == nil {
		err = safefile.WriteFunc(job.output, write)
	}
	if err != nil {
		return err
	}
	return status
}

// selectMethods returns the methods with code that the patterns select. A pattern with no type names a method of any type.
func selectMethods(f *metadata.File, patterns []string) ([]metadata.Token, error) {
	var methods []metadata.Token
	for _, pattern := range patterns {
		if !strings.Contains(pattern, "::") {
			pattern = "::" + pattern
		}
		found, err := disasm.Methods(f, pattern)
		if err != nil {
			return nil, err
		}
		before := len(methods)
		for _, method := range found {
			if f.MethodDef(method.Row()).HasBody() {
				methods = append(methods, method)
			}
		}
		if len(methods) == before {
			return nil, errors.New("no method with a body matches " + pattern)
		}
	}
	return methods, nil
}
