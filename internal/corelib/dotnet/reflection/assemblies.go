package reflection

import (
	"errors"
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

func (r *Reflector) bindAssemblies(t *corelib.Table) {
	row := func(c *vm.Call) metadata.AssemblyRow { return r.ModuleArg(c, 0).File().Assembly(1) }
	t.Natives(corelib.Natives{
		"RuntimeAssembly::GetTokenInternal": func(c *vm.Call) { c.ReturnInt(int(metadata.TableAssembly.Token(1))) },
		"RuntimeAssembly::GetManifestModule": func(c *vm.Call) {
			c.ReturnRef(r.ModuleObject(c.Thread, r.assemblyIn(c.Thread, c.This())))
		},
		"AssemblyNative_GetSimpleName":    func(c *vm.Call) { qcall.SetString(c, 1, r.ModuleArg(c, 0).Name()) },
		"AssemblyNative_GetFullName":      func(c *vm.Call) { qcall.SetString(c, 1, DisplayName(NameOf(r.ModuleArg(c, 0)))) },
		"AssemblyNative_GetLocation":      func(c *vm.Call) { qcall.SetString(c, 1, location(r.ModuleArg(c, 0))) },
		"AssemblyNative_GetPublicKey":     func(c *vm.Call) { qcall.SetObject(c, 1, c.NewBytes(row(c).PublicKey)) },
		"AssemblyNative_GetFlags":         func(c *vm.Call) { c.ReturnInt(int(row(c).Flags)) },
		"AssemblyNative_GetHashAlgorithm": func(c *vm.Call) { c.ReturnInt(int(row(c).HashAlgorithm)) },
		"AssemblyNative_GetIsCollectible": func(c *vm.Call) { c.ReturnBool(r.state(r.ModuleArg(c, 0)).collectible) },
		"AssemblyNative_GetImageRuntimeVersion": func(c *vm.Call) {
			qcall.SetString(c, 1, r.ModuleArg(c, 0).File().RuntimeVersion)
		},
		"AssemblyNative_GetVersion": func(c *vm.Call) {
			for i, part := range versionOf(row(c).Version) {
				qcall.Set(c, 1+i, int32(part))
			}
		},
		"AssemblyNative_GetLocale": func(c *vm.Call) {
			if culture := row(c).Culture; culture != "" {
				qcall.SetString(c, 1, culture)
			}
		},
		"AssemblyNative_GetCodeBase": func(c *vm.Call) {
			path := location(r.ModuleArg(c, 0))
			qcall.SetString(c, 1, "file://"+path)
			c.ReturnBool(path != "")
		},
		"AssemblyNative_GetEntryPoint": func(c *vm.Call) {
			if entry := vm.Must(r.ModuleArg(c, 0).EntryPoint()); entry != nil {
				qcall.SetObject(c, 1, r.MethodObject(c.Thread, entry))
			}
		},
		"AssemblyNative_GetEntryAssembly": func(c *vm.Call) {
			if entry := c.EntryModule(); entry != nil {
				qcall.SetObject(c, 0, r.AssemblyObject(c.Thread, entry))
			}
		},
		"AssemblyNative_GetExecutingAssembly": func(c *vm.Call) {
			qcall.SetObject(c, 1, r.AssemblyObject(c.Thread, markedCaller(c, 0).Module))
		},
		"AssemblyNative_GetAssemblyCount": func(c *vm.Call) { c.ReturnInt(len(c.Loader.Modules())) },
		"AssemblyNative_GetLoadedAssemblies": func(c *vm.Call) {
			var objects []abi.Ref
			for _, m := range c.Loader.Modules() {
				objects = append(objects, r.AssemblyObject(c.Thread, m))
			}
			qcall.SetObject(c, 0, c.NewRefs(c.Class("System.Reflection.Assembly"), objects))
		},
		"AssemblyNative_GetModules": func(c *vm.Call) {
			object := r.ModuleObject(c.Thread, r.ModuleArg(c, 0))
			qcall.SetObject(c, 3, c.NewRefs(c.TypeOf(object), []abi.Ref{object}))
		},
		"AssemblyNative_GetModule": func(c *vm.Call) {
			if m := r.ModuleArg(c, 0); strings.EqualFold(qcall.UTF16(c.Ptr(1)), m.File().Module(1).Name) {
				qcall.SetObject(c, 2, r.ModuleObject(c.Thread, m))
			}
		},
		"AssemblyNative_GetExportedTypes": func(c *vm.Call) {
			qcall.SetObject(c, 1, typeArray(c.Thread, typesIn(c.Thread, r.definedTypes(c.Thread, r.ModuleArg(c, 0), isVisible)), false))
		},
		"AssemblyNative_GetForwardedType": func(c *vm.Call) {
			m := r.ModuleArg(c, 0)
			if exported := m.File().ExportedType(tokenArg(c, 1).Row()); exported.Implementation.Table() == metadata.TableAssemblyRef {
				qcall.SetType(c, 2, vm.Must(m.FindType(exported.Namespace, exported.Name)))
			}
		},
		"AssemblyNative_GetReferencedAssemblies": func(c *vm.Call) {
			file := r.ModuleArg(c, 0).File()
			var objects []abi.Ref
			for row := range file.Rows(metadata.TableAssemblyRef).All() {
				ref := file.AssemblyRef(row)
				objects = append(objects, nameObject(c.Thread, types.AssemblyName{
					Name: ref.Name, Culture: ref.Culture, Version: versionOf(ref.Version), PublicKeyOrToken: ref.PublicKeyOrToken,
				}))
			}
			qcall.SetObject(c, 1, c.NewRefs(c.Class("System.Reflection.AssemblyName"), objects))
		},
		"AssemblyNative_GetTypeCore":           func(c *vm.Call) { r.getType(c, qcall.UTF8, false) },
		"AssemblyNative_GetTypeCoreIgnoreCase": func(c *vm.Call) { r.getType(c, qcall.UTF16, true) },
		"AssemblyNative_InternalTryGetRawMetadata": func(c *vm.Call) {
			file := r.ModuleArg(c, 0).File()
			qcall.Set(c, 1, qcall.Address(file.At(file.CLI.Metadata.RVA)))
			qcall.Set(c, 2, file.CLI.Metadata.Size)
			c.ReturnBool(true)
		},
	})
	t.Stubs(corelib.Stubs{"AssemblyNative_IsApplyUpdateSupported": corelib.Nothing})
}

// getType serves Assembly.GetType, leaving the result null if there is no such type.
func (r *Reflector) getType(c *vm.Call, text func(uintptr) string, ignoreCase bool) {
	m, path := r.ModuleArg(c, 0), []string{text(c.Ptr(1))}
	for _, name := range abi.Slice[uintptr](c.Ptr(2), c.Int(3)) {
		path = append(path, text(name))
	}
	found := r.findType(c.Thread, m, path, ignoreCase)
	if found == nil {
		if other := r.Raise(c.Thread, "TypeResolve", m, strings.Join(path, "+")); other != nil {
			found = r.findType(c.Thread, other, path, ignoreCase)
		}
	}
	if found != nil {
		qcall.SetType(c, 4, found)
	}
}

// findType follows a full name, and then the names of nested types.
func (r *Reflector) findType(t *vm.Thread, m *types.Module, path []string, ignoreCase bool) *types.Type {
	namespace, name := SplitName(path[0])
	if ignoreCase {
		namespace, name = respell(m.File(), 0, namespace, name)
	}
	if !r.isFinished(m, m.File().FindTypeDef(namespace, name)) {
		return nil
	}
	found, err := m.FindType(namespace, name)
	for i := 1; err == nil && i < len(path); i++ {
		name = path[i]
		if ignoreCase {
			_, name = respell(found.Module.File(), found.Token.Row(), "", name)
		}
		if !r.isFinished(m, found.Module.File().FindNestedType(found.Token.Row(), "", name)) {
			return nil
		}
		found, err = found.FindNested(name)
	}
	if failure, ok := errors.AsType[*types.Error](err); ok && failure.Kind == types.TypeLoad {
		return nil
	}
	t.Check(err)
	return found
}

// SplitName parts a full name at the dot before the type's own name.
func SplitName(full string) (namespace, name string) {
	dot := strings.LastIndexByte(full, '.')
	if dot > 0 && full[dot-1] == '.' {
		dot--
	}
	if dot <= 0 {
		return "", full
	}
	return full[:dot], full[dot+1:]
}

// respell returns a type's name in the case that the file has it.
func respell(file *metadata.File, enclosing uint32, namespace, name string) (string, string) {
	for row := range file.NestedTypes(enclosing).All() {
		if def := file.TypeDef(row); strings.EqualFold(def.Name, name) && strings.EqualFold(def.Namespace, namespace) {
			return def.Namespace, def.Name
		}
	}
	if enclosing == 0 {
		for row := range file.Rows(metadata.TableExportedType).All() {
			if def := file.ExportedType(row); strings.EqualFold(def.Name, name) && strings.EqualFold(def.Namespace, namespace) {
				return def.Namespace, def.Name
			}
		}
	}
	return namespace, name
}
