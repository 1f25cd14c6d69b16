package aot

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// A profile is an image without code. It lists the methods that a run called, those
// that only reflection finds among them, and what their counters held at the end.

// Recorder returns the Storage for a run whose profile is wanted.
func Recorder() *vm.Storage {
	return &vm.Storage{Image: &image.Image{Header: image.Header{Vectors: amd64.HasAVX2()}}, Identify: identify, Record: true}
}

// identify goes by contents alone, so that a profile serves on another machine.
func identify(m *types.Module, role image.Role, _ image.Identity) image.Identity {
	if role == image.Library {
		return image.Identity{Digest: sha256.Sum256(fmt.Append(nil, m.File().Module(1).MVID))}
	}
	return image.Identity{Digest: sha256.Sum256(m.File().Bytes())}
}

// Profile returns the profile of a runtime that has a Recorder.
func Profile(rt *vm.Runtime) ([]byte, error) {
	for _, m := range rt.Loader.Modules() {
		// A reference lists an assembly that the program has only loaded by name.
		if !rt.IsLibrary(m) && rt.IsNamed(m) {
			_, _ = rt.Refer(rt.EntryModule(), types.AssemblyName{Name: m.Name()}) // It is loaded.
		}
	}
	recording := rt.Recording()
	if recording.IsEmpty() {
		return nil, errors.New("no profile was recorded, because no code ran that can be stored")
	}
	recording.Readings = rt.Readings(recording.Used)
	all, selection := recording.Image()
	selection.OmitCode = true
	return all.Select(selection).Encode(), nil
}

func readProfile(path string) (*image.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if image.Check(data) == nil {
		if im, err := image.Decode(data); err == nil && im.IsProfile {
			im.Vectors = amd64.HasAVX2()
			return im, nil
		}
	}
	return nil, fmt.Errorf("%s is not a profile from cil run --record, or it is damaged", path)
}

// checkProfile makes sure that a profile's numbers mean what they meant, before any is used.
func checkProfile(rt *vm.Runtime, profile *image.Image) error {
	if !rt.Recording().Current {
		return errors.New("it was recorded for another program, or another version of it")
	}
	for i := range profile.Modules {
		if record := &profile.Modules[i]; record.Role == image.Library {
			name := profile.ModuleName(record)
			if m := rt.FindAssembly(types.AssemblyName{Name: name}); m == nil || identify(m, image.Library, record.Identity) != record.Identity {
				return fmt.Errorf("it was recorded with another version of the class library's %s", name)
			}
		}
	}
	return nil
}
