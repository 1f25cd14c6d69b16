package reflection

import (
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// The values of System.Reflection.ResourceLocation.
const (
	embeddedResource = 1
	inOtherAssembly  = 2
	inManifestFile   = 4
)

func (r *Reflector) bindResources(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"AssemblyNative_GetManifestResourceNames": func(c *vm.Call) {
			file := r.ModuleArg(c, 0).File()
			var names []string
			for row := range file.Rows(metadata.TableManifestResource).All() {
				names = append(names, file.ManifestResource(row).Name)
			}
			qcall.SetObject(c, 1, c.NewStrings(names))
		},
		"AssemblyNative_GetResource": func(c *vm.Call) {
			holder, resource := r.findResource(c)
			if holder == nil {
				c.ReturnPtr(0)
				return
			}
			data := vm.Must(holder.File().ResourceData(resource))
			address := qcall.Address(data)
			if len(data) == 0 { // null would mean that there is none
				address = r.cString("")
			}
			qcall.Set(c, 2, uint32(len(data)))
			c.ReturnPtr(address)
		},
		"AssemblyNative_GetManifestResourceInfo": func(c *vm.Call) {
			switch holder, _ := r.findResource(c); holder {
			case nil:
				c.ReturnInt(-1)
			case r.ModuleArg(c, 0):
				c.ReturnInt(embeddedResource | inManifestFile)
			default:
				qcall.SetObject(c, 2, r.AssemblyObject(c.Thread, holder))
				c.ReturnInt(embeddedResource | inManifestFile | inOtherAssembly)
			}
		},
	})
}

// findResource returns the module that holds the resource which a call names, or nil.
func (r *Reflector) findResource(c *vm.Call) (*types.Module, metadata.ManifestResourceRow) {
	m, name := r.ModuleArg(c, 0), qcall.UTF16(c.Ptr(1))
	resource, ok := Resource(m.File(), name)
	switch {
	case !ok:
		m = r.Raise(c.Thread, "ResourceResolve", m, name)
	case resource.Implementation.Table() == metadata.TableAssemblyRef:
		m = vm.Must(m.Assembly(resource.Implementation))
	}
	if m != nil {
		if resource, ok = Resource(m.File(), name); ok && resource.Implementation == 0 {
			return m, resource
		}
	}
	return nil, resource
}

// Resource finds a file's manifest resource by name.
func Resource(file *metadata.File, name string) (metadata.ManifestResourceRow, bool) {
	for row := range file.Rows(metadata.TableManifestResource).All() {
		if resource := file.ManifestResource(row); resource.Name == name {
			return resource, true
		}
	}
	return metadata.ManifestResourceRow{}, false
}
