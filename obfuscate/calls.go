package obfuscate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// A call is one use of a callee.
type call struct {
	*scanner
	*callee
	op       opcode.Op
	def      *edit.MethodDef // if it is in the inputs
	sig      *edit.MethodSig
	generics context
	this     *node
	args     []*node
}

func (c *call) why() string { return c.method.String() + " calls " + c.owner + "::" + c.name }

func (c *call) want(d demand, nodes ...*node) {
	for _, n := range nodes {
		if n != nil && d&^n.wanted != 0 && n.literal == nil && !n.opaque {
			c.demand(n, d, c.why())
		}
	}
}

func (c *call) external(m edit.Method) *node {
	c.callee = c.analysis.callee(m)
	for _, n := range c.generics.ofMethod {
		c.connect(c.libraryArguments, n)
	}
	result := c.rule(c)
	if c.complains != 0 {
		shown, d, a := slices.Concat([]*node{c.this}, c.args, c.generics.ofMethod), c.complains, c.analysis
		if c.library == reflection && c.pool(c.sig.Return) == c.members { // an ambiguous match is quoted
			shown = append(shown, result)
		}
		c.connect(c.failures, &node{react: func(_ demand, why string) {
			for _, n := range shown {
				a.demand(n, d, why)
			}
		}})
	}
	return result
}

func (c *call) result() *node {
	if c.op == opcode.Newobj {
		return c.this
	}
	return c.valuesOf(c.sig.Return, c.generics)
}

// blind puts the arguments where the callee can hand them out again.
func (c *call) blind() *node {
	c.entrust()
	untyped := c.pool(c.sig.Return) == c.objects
	for i, arg := range c.args[:min(len(c.args), len(c.sig.Params))] {
		if arg == nil {
			continue
		}
		if c.store(c.valuesOf(c.sig.Params[i], c.generics), arg); untyped && c.library != reflection && c.pool(c.sig.Params[i]) == c.members {
			c.store(c.objects, anInstance.of(arg))
		}
	}
	if c.this != nil && (c.namespace == "System.Collections" || strings.HasPrefix(c.name, "add_") || // an event gives its sender
		(untyped || c.name == "CopyTo") && oneOf(c.owner, "Array ITuple IStrongBox Delegate ICloneable")) {
		c.store(c.objects, c.this)
	}
	c.convert(metadata.ElemMVar, c.generics.ofMethod)
	if !c.sig.CallConv.HasThis() {
		c.convert(metadata.ElemVar, c.generics.ofType)
	}
	c.hideArguments()
	return c.result()
}

// convert covers a type argument that is in no parameter, as with CastUp or OfType: its values are cast from the others.
func (c *call) convert(kind metadata.ElementType, arguments []*node) {
	for i, target := range arguments {
		if target == nil || target.sink == nil && target.casts == nil ||
			slices.ContainsFunc(c.sig.Params, func(s *edit.Sig) bool { return mentions(s, kind, i) }) {
			continue
		}
		for _, source := range append([]*node{c.this}, c.args...) {
			c.connect(cmp.Or(target.sink, target.casts), source)
		}
	}
}

// hideArguments covers a result that may be of a private class, such as an iterator of LINQ or the
// box of a task, whose name shows more type arguments than the declared type has.
func (c *call) hideArguments() {
	result := c.sig.Return.Unmodified()
	isBox := c.name == "get_Task" && strings.Contains(c.owner, "MethodBuilder") || c.name == "AsTask"
	if result.Named() == nil || !isBox && len(c.generics.ofType)+len(c.generics.ofMethod) == 0 {
		return
	}
	def := c.typeDef(result.Named())
	isView := def != nil && def.Enclosing != nil // like the values of a dictionary, whose interfaces leave out the key
	if def == nil || result.Kind == metadata.ElemValueType || def.Flags&metadata.TypeSealed != 0 && !isView {
		return
	}
	hide := func(n *node) {
		if n != nil && c.pool(result) != nil {
			c.store(c.objects, namesOnly.of(n))
		} else if n != nil {
			c.hide(def, n)
		}
	}
	if isBox {
		hide(c.machines)
	} else if c.name == "GetEnumerator" && isInterface(def) {
		hide(c.this)
	}
	for i, n := range c.generics.ofType {
		if isView || isUnknown(def) || !mentions(result, metadata.ElemVar, i) {
			hide(n)
		}
	}
	for i, n := range c.generics.ofMethod {
		if !mentions(result, metadata.ElemMVar, i) {
			hide(n)
		}
	}
}

func (c *call) format() *node {
	d := asText
	if c.name == "TypeName" || c.owner == "ObjectDisposedException" {
		d |= byName
	} else if c.owner == "Enum" {
		d |= ofInstance
	} else if c.namespace == "System.Xml.Linq" {
		d |= enumerated
	}
	c.want(d, c.generics.ofMethod...)
	for i, arg := range c.args {
		if param := at(c.sig.Params, i); param != nil && param.Kind == metadata.ElemGenericInst && oneOf(c.name, "Join AppendJoin Concat") {
			// A sequence shows its elements, and not itself.
			c.store(c.valuesOf(param, c.generics), arg)
			c.want(d, c.valuesOfEach(param.Args, c.generics)...)
		} else {
			c.want(d, arg)
		}
	}
	if c.owner == "Enum" || strings.HasPrefix(c.owner, "I") && c.namespace == "System" {
		c.want(asText, c.this)
	}
	if c.op != opcode.Newobj && !c.formatsObjects && (oneOf(c.owner, "String StringBuilder Console TextWriter Enum") || strings.HasSuffix(c.owner, "InterpolatedStringHandler")) {
		return c.result() // these hold on to no object
	}
	for _, n := range c.generics.ofMethod {
		c.store(c.objects, n)
	}
	return c.blind()
}

func (c *call) toString() *node {
	if c.want(asText, c.this); c.op == opcode.Call && c.owner != "Enum" { // base.ToString()
		c.want(byName, c.this)
	}
	c.want(asText, c.args...)
	return c.anyString
}

func (c *call) equals() *node {
	for _, arg := range c.args {
		c.connect(c.compared, arg)
	}
	return nil
}

// unknown covers a library that may do anything with what it is given.
func (c *call) unknown() *node {
	const all = reflected | byName | asText | ofInstance
	c.want(all, slices.Concat(c.generics.ofType, c.generics.ofMethod)...)
	for i, arg := range c.args {
		if i >= len(c.sig.Params) {
			c.want(all, arg)
			continue
		}
		namespace, _ := edit.TypeName(c.sig.Params[i].Type)
		if namespace != "System.IO" && !oneOf(namespace, "System.Text System.Threading") { // a stream is only read or written
			c.want(all, arg)
		}
		switch {
		case isAssembly(c.sig.Params[i]):
			c.want(reflected, c.allTypes)
		case isUntypedDelegate(c.sig.Params[i]): // only reflection can call it
			c.want(byName, c.delegates)
		case c.sig.Params[i].Kind == metadata.ElemString && arg != nil:
			c.want(lookedUp, c.spellingOf(arg).members)
			c.want(reflected, c.spellingOf(arg).types)
		}
	}
	if c.owner == "AppDomain" && strings.HasPrefix(c.name, "CreateInstance") || strings.HasPrefix(c.owner, "CustomAttribute") {
		c.want(reflected, c.allTypes)
	}
	result := c.blind()
	if isFillable(c.sig.Return) { // the library reads what is added to it
		c.want(all, result)
	} else if result != nil && result.def != nil && c.collectsObjects(result.def) {
		c.want(all, c.objects)
	}
	return result
}

// isFillable reports whether s is one of .NET's collections that can be added to.
func isFillable(s *edit.Sig) bool {
	namespace, name := edit.TypeName(s.Unmodified().Named())
	return strings.HasPrefix(namespace, "System.Collections") &&
		oneOf(name, "ICollection`1 IList* IDictionary* ISet`1 List`1 Dictionary`2 HashSet`1 Collection`1 ArrayList Hashtable")
}

// collectsObjects reports whether a library's class, such as ExpandoObject, can be filled through a generic interface.
func (a *analysis) collectsObjects(t *edit.TypeDef) bool {
	if isUnknown(t) {
		return t.Name == "ExpandoObject" || strings.HasSuffix(t.Name, "Dictionary")
	}
	return slices.ContainsFunc(a.ancestry(t), func(ancestor *edit.TypeDef) bool {
		return slices.ContainsFunc(supertypes(ancestor), func(super edit.Supertype) bool {
			args := typeArguments(super.Type)
			return len(args) > 0 && args[len(args)-1].Kind == metadata.ElemObject && isFillable(sigOf(super.Type))
		})
	})
}

// dynamic covers late binding, which can use any member of any object that it comes by.
func (c *call) dynamic() *node {
	if c.owner == "Operators" && !strings.Contains(c.name, "Object") {
		return c.blind()
	}
	c.want(reflected|asText, c.objects, c.members)
	return c.unknown()
}
