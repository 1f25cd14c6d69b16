package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
)

// checkSatellites fails if only some satellites of an assembly are among the inputs. Its resources
// would be renamed, and the translations in the others lost.
func (j *obfuscateJob) checkSatellites() error {
	for i, m := range j.modules {
		beside, err := obfuscate.FindSatellites(m, filepath.Dir(j.inputs[i]))
		if m.Assembly == nil || len(j.culturesOf(m)) == 0 {
			j.note(beside...)
			continue
		}
		inOutput, outputErr := obfuscate.FindSatellites(m, j.output)
		if err := errors.Join(err, outputErr); err != nil {
			return err
		}
		for _, satellite := range slices.Concat(beside, inOutput) {
			if !slices.Contains(j.culturesOf(m), strings.ToLower(satellite.Assembly.Culture)) {
				return fmt.Errorf("%s would lose its translations: give every satellite assembly as an input, or none", satellite.Source().Path)
			}
		}
	}
	return nil
}

// culturesOf returns the cultures, in lower case, for which a satellite of m is among the inputs.
func (j *obfuscateJob) culturesOf(m *edit.Module) (cultures []string) {
	for _, other := range j.modules {
		if obfuscate.IsSatellite(other) && strings.EqualFold(other.Assembly.Name, m.Assembly.Name+".resources") {
			cultures = append(cultures, strings.ToLower(other.Assembly.Culture))
		}
	}
	return cultures
}
