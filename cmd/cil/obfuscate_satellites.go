package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
)

// addSatellites makes inputs of the satellite assemblies beside the inputs, if resources are to be renamed.
// It fails if the output would be left with one that has the old names, or would replace one of another program.
func (j *obfuscateJob) addSatellites() error {
	for i, m := range j.modules { // as they were before the loop
		beside, err := obfuscate.FindSatellites(m, filepath.Dir(j.inputs[i]))
		if !j.options.RenameResources {
			j.note(beside...)
			continue
		} else if err != nil {
			return err
		}
		for _, satellite := range beside {
			if !j.hasSatellite(satellite) {
				j.modules, j.inputs = append(j.modules, satellite), append(j.inputs, satellite.Source().Path)
			}
		}
		if len(beside) > 0 && j.isStream {
			return fmt.Errorf("--rename-resources cannot write the satellite assemblies beside %s", j.output)
		} else if err := j.checkOldSatellites(m, j.inputs[i]); err != nil {
			return err
		}
	}
	return nil
}

func (j *obfuscateJob) checkOldSatellites(m *edit.Module, from string) error {
	old, err := obfuscate.FindSatellites(m, j.outputFolder())
	isRenamed := !j.isFolder && filepath.Base(j.output) != filepath.Base(from)
	for _, satellite := range old {
		if path := satellite.Source().Path; !j.hasSatellite(satellite) {
			return fmt.Errorf("--rename-resources would leave %s out of date: give its original as an input, or remove it", path)
		} else if isRenamed {
			return fmt.Errorf("--rename-resources would replace %s, which another copy of the program may use: write to another folder", path)
		}
	}
	return err
}

func (j *obfuscateJob) hasSatellite(satellite *edit.Module) bool {
	return slices.ContainsFunc(j.modules, func(m *edit.Module) bool {
		return m.Assembly != nil && m.Assembly.Name == satellite.Assembly.Name && m.Assembly.Culture == satellite.Assembly.Culture
	})
}
