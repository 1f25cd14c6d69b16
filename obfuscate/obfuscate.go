// Package obfuscate makes assemblies harder to read without changing what they do. It renames
// what nothing can observe, hides string literals, drops debug information and can flatten
// control flow. This slows a reader down; it hides no secret. See docs/obfuscator.md.
package obfuscate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// Options adjust a run. The zero value is safe.
type Options struct {
	Seed        uint64           // the same seed and input give the same output
	Keep        []*regexp.Regexp // names to keep, matched against Namespace.Outer/Inner::Member
	KeepStrings bool             // leave string literals readable
	Flatten     bool             // route control flow through a switch
	// Key signs each assembly that has its public key.
	Key *metadata.StrongNameKey
	// Resolver finds the assemblies that the inputs refer to. By default only the installed .NET is searched.
	Resolver edit.Resolver
	// Users are assemblies that are not rewritten but refer to the inputs. The names they use are kept.
	Users []*edit.Module
}

// A Result describes a run.
type Result struct {
	Map      Map
	Kept     []Kept
	Warnings []string
}

// Kept is a type or member that still has its name.
type Kept struct{ Assembly, Name, Reason string }

// Modules obfuscates the modules together, in place. After an error they must not be written.
//
// If a module's satellite assemblies are among them, its .resources files are renamed with their types.
// Give all of its satellites or none; see [FindSatellites].
func Modules(modules []*edit.Module, options Options) (*Result, error) {
	p, err := newProgram(modules, options)
	if err != nil {
		return nil, err
	}
	if err := p.link(); err != nil {
		return nil, err
	}
	p.joinSlots()
	p.keepDeclared()
	a := analyse(p)
	p.keepTogether()
	moves := a.planResources()
	p.warnIfLittleIsHidden()
	p.rename()
	for _, move := range moves {
		move()
	}
	for _, m := range p.modules {
		random := rand.New(rand.NewPCG(options.Seed, 1))
		if options.Flatten {
			p.flatten(m, random)
		}
		if a.seesLiterals != "" && !options.KeepStrings {
			p.warnf("%s keeps its string literals: %s", m.Name, a.seesLiterals)
		} else if !options.KeepStrings {
			p.hideStrings(m, random)
		}
		m.Symbols, m.MVID = false, metadata.GUID{}
	}
	if err := p.sign(); err != nil {
		return nil, err
	}
	return &p.result, nil
}

func (p *program) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !p.warned[warning] {
		p.warned[warning] = true
		p.result.Warnings = append(p.result.Warnings, warning)
	}
}

// warnIfLittleIsHidden names the main reason if most of the names that could go are kept.
func (p *program) warnIfLittleIsHidden() {
	const fewest = 10 // below this, the report is read as quickly as a warning
	counts, total, top := map[string]int{}, 0, ""
	count := func(name *string, _ []*edit.Attribute) {
		if p.causes[name]&(forRuntime|forCallers|forSlot) != 0 {
			return
		}
		total++
		if why := p.kept[name]; why != "" {
			if counts[why]++; counts[why] > counts[top] {
				top = why
			}
		}
	}
	kept := 0
	for _, t := range p.types {
		count(&t.Name, nil)
		eachMember(t, count)
	}
	for _, n := range counts {
		kept += n
	}
	if kept >= fewest && 2*kept > total {
		p.warnf("%d of the %d names that could go are kept, %d of them because %s", kept, total, counts[top], top)
	}
}

// sign uses the key only where it is the assembly's own, since references name the public key.
func (p *program) sign() error {
	key, used := p.options.Key, false
	for _, m := range slices.Concat(p.modules, p.satellites) {
		f := m.Source()
		if key != nil && string(key.PublicKey()) == string(m.Assembly.PublicKey) {
			m.Image.Key, used = key, true
		} else if f != nil && f.CLI.Flags&metadata.CLIStrongNameSigned != 0 {
			p.warnf("%s loses its strong-name signature: give its key to sign it again", m.Name)
		}
		if f != nil && f.PE.Directories[metadata.DirectoryCertificate].Size > 0 {
			p.warnf("%s loses its Authenticode signature", m.Name)
		}
		if f != nil && f.IsReadyToRun() {
			p.warnf("%s loses its precompiled ReadyToRun code", m.Name)
		}
	}
	if key != nil && !used {
		return errors.New("the key is not that of any of the assemblies")
	}
	return nil
}
