package launch

import (
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/codecache"
	"github.com/cil/cil/internal/vm"
)

// usesStoredCode reports whether a run compiles as any other would.
func usesStoredCode(engine string, config *vm.Config) bool {
	d := config.Debug
	return amd64.Available() && engine != "interp" && config.Program != "" && config.Tracer == nil &&
		!d.Optimize && !d.Quick && !d.Eager && !d.Check && d.Dump == ""
}

// openCache returns nil if the run goes without. The built-in library's programs start as quickly without.
func (o *Options) openCache(config *vm.Config, libraryFolder string) *codecache.Session {
	if o.Cache == nil || config.Storage != nil || libraryFolder == "" || !usesStoredCode(o.Engine, config) {
		return nil
	}
	return o.Cache.Open(codecache.Key{
		Program: config.Program, Library: libraryFolder, Overrides: config.Assemblies, Vectors: amd64.HasAVX2(),
	})
}
