package universe

import (
	"strings"

	"github.com/cil/cil/internal/corelib/builtin/library"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/metadata"
)

// A StandIn makes one module to take the place of the AssemblyRef rows that are not found.
// If isCore is set, the module must define System.Object too.
type StandIn func(missing []uint32, isCore bool) (*metadata.File, error)

// OpenWith is Open for a tool that must go on without some references. The file stays the caller's.
func OpenWith(f *metadata.File, references []string, standIn StandIn) (*Universe, error) {
	u := &Universe{input: &input.Assembly{File: f}, standIn: standIn}
	if err := u.open(references, ""); err != nil {
		u.Close()
		return nil, err
	}
	return u, nil
}

func (u *Universe) addStandIn() error {
	f := u.input.File
	var missing []uint32
	for row := range f.Rows(metadata.TableAssemblyRef).All() {
		name := f.AssemblyRef(row).Name
		if _, err := locate.Assembly(name, u.dirs); err != nil && u.files[strings.ToLower(name)] == "" {
			missing = append(missing, row)
		}
	}
	_, coreErr := u.findCore("")
	if len(missing) == 0 && coreErr == nil {
		return nil
	}
	file, err := u.standIn(missing, coreErr != nil)
	if err != nil {
		return err
	}
	module := u.loader.AddModule(file, "")
	for _, row := range missing {
		u.found[strings.ToLower(f.AssemblyRef(row).Name)] = lookup{module: module}
	}
	if coreErr != nil {
		u.found[strings.ToLower(library.Name)] = lookup{module: module}
	}
	return nil
}
