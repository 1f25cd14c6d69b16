// Prints, through .NET's own reader, all that the PDB beside each assembly says. It gives no token or row
// number, and sorts what has no order. The description goes to ASSEMBLY.txt.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Text;

foreach (string path in args)
{
    using var image = new PEReader(File.OpenRead(path));
    if (!image.TryOpenAssociatedPortablePdb(path, p => File.Exists(p) ? File.OpenRead(p) : null, out var symbols, out _))
        throw new FileNotFoundException("no PDB matches " + path);
    File.WriteAllLines(path + ".txt", new Describer(image.GetMetadataReader(), symbols.GetMetadataReader()).Lines().Order(StringComparer.Ordinal));
}

class Describer(MetadataReader module, MetadataReader pdb)
{
    public IEnumerable<string> Lines()
    {
        foreach (var handle in pdb.Documents)
        {
            var d = pdb.GetDocument(handle);
            yield return $"document {Name(handle)} {pdb.GetGuid(d.Language)} {pdb.GetGuid(d.HashAlgorithm)} {Hex(pdb.GetBlobReader(d.Hash))}";
        }
        foreach (var handle in pdb.ImportScopes)
        {
            var scope = pdb.GetImportScope(handle);
            yield return $"{Name(handle)} in {Name(scope.Parent)}: {string.Join(", ", scope.GetImports().Select(Import))}";
        }
        foreach (var method in module.MethodDefinitions)
        {
            var info = pdb.GetMethodDebugInformation(method);
            if (!info.GetStateMachineKickoffMethod().IsNil)
                yield return $"kickoff {Name(method)} {Name(info.GetStateMachineKickoffMethod())}";
            foreach (var p in info.GetSequencePoints())
                yield return $"line {Name(method)} {p.Offset} {Name(p.Document)} {p.StartLine}:{p.StartColumn} {p.EndLine}:{p.EndColumn}";
        }
        foreach (var handle in pdb.LocalScopes)
        {
            var scope = pdb.GetLocalScope(handle);
            string place = $"{Name(scope.Method)} {scope.StartOffset}+{scope.Length}";
            yield return $"scope {place} {Name(scope.ImportScope)} {Notes(handle)}";
            foreach (var v in scope.GetLocalVariables())
            {
                var local = pdb.GetLocalVariable(v);
                yield return $"local {place} {local.Index} {pdb.GetString(local.Name)} {local.Attributes} {Notes(v)}";
            }
            foreach (var c in scope.GetLocalConstants())
                yield return $"constant {place} {pdb.GetString(pdb.GetLocalConstant(c).Name)} {Constant(c)} {Notes(c)}";
        }
        foreach (var note in pdb.CustomDebugInformation.Select(pdb.GetCustomDebugInformation))
            if (note.Parent.Kind is not (HandleKind.LocalScope or HandleKind.LocalVariable or HandleKind.LocalConstant))
                yield return $"note {Name(note.Parent)} {Note(note)}";
    }

    string Notes(EntityHandle owner) => string.Join(", ", pdb.GetCustomDebugInformation(owner).Select(n => Note(pdb.GetCustomDebugInformation(n))));

    string Note(CustomDebugInformation note)
    {
        string kind = pdb.GetGuid(note.Kind).ToString();
        var text = new StringBuilder(kind + " ");
        var blob = pdb.GetBlobReader(note.Value);
        if (kind == "54fd2ac5-e925-401a-9c2a-f94f171072f8")
            for (text.Append($"catch {blob.ReadInt32()}"); blob.RemainingBytes > 0;)
                text.Append($" await {blob.ReadInt32()} {blob.ReadInt32()} {Name(MetadataTokens.MethodDefinitionHandle(blob.ReadCompressedInteger()))}");
        while (kind == "932e74bc-dba9-4478-8d46-0f32a7bab3d3" && blob.RemainingBytes > 0)
            text.Append(Name(MetadataTokens.DocumentHandle(blob.ReadCompressedInteger())));
        return text + Hex(blob);
    }

    string Constant(LocalConstantHandle handle)
    {
        var blob = pdb.GetBlobReader(pdb.GetLocalConstant(handle).Signature);
        int code = blob.ReadByte();
        if (code is 0x11 or 0x12)
            return $"{code} {Name(blob.ReadTypeHandle())} {Hex(blob)}";
        if (code is < 2 or > 11)
            return $"{code} {Hex(blob)}";
        string value = Convert.ToHexString(blob.ReadBytes(code switch { 2 or 4 or 5 => 1, 3 or 6 or 7 => 2, 8 or 9 => 4, _ => 8 }));
        return $"{code} {value} {(blob.RemainingBytes > 0 ? Name(blob.ReadTypeHandle()) : "")}";
    }

    string Import(ImportDefinition i)
    {
        bool isType = i.Kind is ImportDefinitionKind.ImportType or ImportDefinitionKind.AliasType;
        return $"{i.Kind} {Hex(pdb.GetBlobReader(i.Alias))} {Name(i.TargetAssembly)} {(isType ? Name(i.TargetType) : Hex(pdb.GetBlobReader(i.TargetNamespace)))}";
    }

    static string Hex(BlobReader blob) => Convert.ToHexString(blob.ReadBytes(blob.RemainingBytes));

    string Name(EntityHandle handle)
    {
        switch (handle.IsNil ? default : handle.Kind)
        {
            case HandleKind.Document:
                return pdb.GetString(pdb.GetDocument((DocumentHandle)handle).Name);
            case HandleKind.ImportScope:
                return "imports " + MetadataTokens.GetRowNumber(handle);
            case HandleKind.AssemblyReference:
                return module.GetString(module.GetAssemblyReference((AssemblyReferenceHandle)handle).Name);
            case HandleKind.TypeReference:
                var reference = module.GetTypeReference((TypeReferenceHandle)handle);
                return $"{Name(reference.ResolutionScope)}/{module.GetString(reference.Namespace)}.{module.GetString(reference.Name)}";
            case HandleKind.TypeDefinition:
                var type = module.GetTypeDefinition((TypeDefinitionHandle)handle);
                return $"{Name(type.GetDeclaringType())}/{module.GetString(type.Namespace)}.{module.GetString(type.Name)}";
            case HandleKind.FieldDefinition:
                var field = module.GetFieldDefinition((FieldDefinitionHandle)handle);
                return $"{Name(field.GetDeclaringType())}::{module.GetString(field.Name)}";
            case HandleKind.MethodDefinition:
                var method = module.GetMethodDefinition((MethodDefinitionHandle)handle);
                int first = MetadataTokens.GetRowNumber(module.GetTypeDefinition(method.GetDeclaringType()).GetMethods().First());
                return $"{Name(method.GetDeclaringType())}::{module.GetString(method.Name)}#{MetadataTokens.GetRowNumber(handle) - first}";
            default:
                return handle.IsNil ? "" : handle.Kind.ToString();
        }
    }
}
