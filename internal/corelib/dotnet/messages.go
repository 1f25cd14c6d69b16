package dotnet

import (
	"fmt"
	"strings"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

func (l *Library) bindMessages(t *corelib.Table) {
	t.Overrides(corelib.Stubs{"SR::GetResourceString": l.writeGetResourceString})
	t.Natives(corelib.Natives{
		"GetTypeLoadExceptionMessage": func(c *vm.Call) {
			qcall.SetString(c, 1, "Could not load type '{0}' from assembly '{1}'.")
		},
		"GetFileLoadExceptionMessage": func(c *vm.Call) {
			qcall.SetString(c, 1, "Could not load file or assembly '{0}'. {1}")
		},
		"FileLoadException_GetMessageForHR": func(c *vm.Call) { qcall.SetString(c, 1, describeResult(c.Int32(0))) },
		"ExceptionNative_GetMessageFromNativeResources": func(c *vm.Call) {
			messages := [...]string{
				1: "Thread was being aborted.",
				2: "Thread was interrupted from a waiting state.",
				3: "Insufficient memory to continue the execution of the program.",
			}
			qcall.SetString(c, 1, messages[c.Int(0)])
		},
		"FormatMessageW": func(c *vm.Call) { // the library then gives the number
			l.setErrno(c.Thread, 0)
			c.ReturnInt(0)
		},
		"MarshalNative_GetExceptionForHR": getExceptionForResult,
	})
}

func describeResult(hresult int32) string {
	switch hresult {
	case reflection.FileNotFound:
		return "The system cannot find the file specified.\n"
	case reflection.BadFormat:
		return "An attempt was made to load a program with an incorrect format.\n (0x8007000B)"
	case reflection.NotLoaded:
		return "Could not find or load a specific file. (0x80131621)"
	}
	return fmt.Sprintf("(0x%08X)", uint32(hresult))
}

func getExceptionForResult(c *vm.Call) {
	hresult := c.Int32(0)
	class, message := exceptionForResult(uint32(hresult)), ""
	if class == "" {
		class, message = "Runtime.InteropServices.COMException", "Unexpected HRESULT has been returned from a call to a COM component."
	}
	exception := c.NewException("System."+class, message)
	qcall.SetField(c.Thread, exception, "_HResult", hresult)
	qcall.SetObject(c, 2, exception)
}

func exceptionForResult(hresult uint32) string {
	return map[uint32]string{
		0x80004001: "NotImplementedException", 0x80004002: "InvalidCastException", 0x80004003: "NullReferenceException",
		0x80020012: "DivideByZeroException", 0x80070002: "IO.FileNotFoundException", 0x80070003: "IO.DirectoryNotFoundException",
		0x80070005: "UnauthorizedAccessException", 0x8007000B: "BadImageFormatException", 0x8007000E: "OutOfMemoryException",
		0x80070026: "IO.EndOfStreamException", 0x80070057: "ArgumentException", 0x800700CE: "IO.PathTooLongException",
		0x80070216: "ArithmeticException", 0x80131192: "BadImageFormatException", 0x80131500: "Exception",
		0x80131501: "SystemException", 0x80131502: "ArgumentOutOfRangeException", 0x80131508: "IndexOutOfRangeException",
		0x80131509: "InvalidOperationException", 0x80131513: "MissingMethodException", 0x80131515: "NotSupportedException",
		0x80131516: "OverflowException", 0x80131522: "TypeLoadException", 0x80131537: "FormatException",
		0x80131539: "PlatformNotSupportedException", 0x8013153B: "OperationCanceledException", 0x80131620: "IO.IOException",
		0x80131621: "IO.FileLoadException",
	}[hresult]
}

// writeGetResourceString reads an assembly's messages straight from its image.
// The library would start a ResourceManager, which compiles hundreds of methods.
func (l *Library) writeGetResourceString(s *corelib.Stub) {
	if s.For.ParamCount() != 1 {
		return
	}
	table, ok := messageTable(s.For.Module)
	if !ok {
		return
	}
	useKeys, _ := l.property("System.Resources.UseSystemResourceKeys")
	var texts sync.Map
	corelib.InGo(func(c *vm.Call) {
		text, ok := texts.Load(c.Ref(0))
		if !ok {
			key := c.String(0)
			message, found := table.find(key)
			if !found || strings.EqualFold(useKeys, "true") {
				message = key
			}
			text = c.Literal(message)
			texts.Store(c.Literal(key), text) // the caller's key is that literal, which never moves
		}
		c.ReturnRef(text.(abi.Ref))
	})(s)
}

func messageTable(m *types.Module) (resourceTable, bool) {
	file := m.File()
	for row := range file.Rows(metadata.TableManifestResource).All() {
		resource := file.ManifestResource(row)
		if resource.Name == coreName+".Strings.resources" || resource.Name == "FxResources."+m.Name()+".SR.resources" {
			if data, err := file.ResourceData(resource); err == nil {
				return parseResources(data)
			}
		}
	}
	return resourceTable{}, false
}
