package obfuscate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// A textRule says what a callee does with text.
type textRule uint8

const (
	passesOn textRule = iota // the instance takes the arguments, and the result holds all of them
	keeps                    // also, the instance holds on to arguments that are holders
	fills                    // also, the arguments that are holders are written into
	ignores
	searches
	compares // two traces stay equal, so this is a search only with a literal
	usesMember
	prints
	givesTrace
	givesStdout
	givesStderr
	redirectsStderr
	tellsListeners
)

func textRuleFor(m *callee) textRule {
	switch {
	case m.is("Object ValueType", "GetType Equals ReferenceEquals GetHashCode .ctor"), m.is("Monitor GC", "*"), m.is("String", "IsNullOr* get_Length GetHashCode"):
		return ignores
	case m.is("Environment Exception", "get_StackTrace"), m.is("UnhandledExceptionEventArgs", "get_ExceptionObject"):
		return givesTrace
	case m.is("String", "Equals op_Equality op_Inequality Compare*"):
		return compares
	case m.library == reflection && oneOf(m.name, "GetValue SetValue Invoke InvokeMember CreateInstance"):
		return usesMember
	case m.is("Console", "Write*"):
		return prints
	case m.is("Console", "get_Out OpenStandardOutput"), m.is("ConsoleTraceListener", ".ctor"),
		m.namespace == "Microsoft.FSharp.Core" && oneOf(m.name, "PrintFormat PrintFormatLine ConsoleOut"):
		return givesStdout
	case m.is("Console", "get_Error OpenStandardError"):
		return givesStderr
	case m.is("Console", "SetError"):
		return redirectsStderr
	case m.is("Trace Debug", "*"):
		return tellsListeners
	case m.is("String", "Concat Format Join ToString Trim* Pad* ReplaceLineEndings Intern Clone Create .ctor op_Implicit"),
		m.is("MemoryExtensions", "AsSpan AsMemory Trim* TryWrite"):
		return passesOn
	case oneOf(m.name, "Copy CopyTo* TryCopyTo Read* TryFormat GetBytes GetChars WriteTo Serialize Save Fill"):
		return fills
	case m.is("String MemoryExtensions Regex", "*"), m.is("StringBuilder", "Replace get_Chars"),
		strings.HasPrefix(m.namespace, "Microsoft.VisualBasic") && oneOf(m.owner, "Strings LikeOperator") || m.name == "CompareString":
		return searches
	case oneOf(m.name, ".ctor Add TryAdd Insert Push Enqueue Subscribe Invoke set_* add_*"):
		return keeps
	}
	return passesOn
}

func (c *textCall) external(m *callee) spot {
	switch m.text {
	case ignores:
		return 0
	case givesTrace:
		return c.convert(c.traces, c.resultType)
	case givesStderr:
		return c.stderr
	case redirectsStderr:
		c.alias(c.stderr, at(c.args, 0))
		return 0
	case givesStdout:
		c.this, c.isNew = c.stdout, false
	case tellsListeners:
		c.this = c.listeners
	case usesMember:
		c.this = c.reflectable
	case compares:
		if at(c.args, 0) == 0 || c.this == 0 && (len(c.args) == 1 || c.args[1] == 0) {
			c.use(m)
		}
		return 0
	case searches, prints:
		c.use(m)
	default:
	}
	if c.isDynamic(m) || c.takesCharacters(m) {
		c.use(m)
	}
	if c.this == c.traces && m.name != "ToString" || c.isNew && c.kindOf(c.resultType) == traceSource {
		if c.this = c.messages; !c.isNew && holdsTraces(c.textGraph, c.resultType) {
			return c.traces
		}
	}
	return c.mix(m)
}

// isDynamic reports whether the call is bound at run time, so that it may do anything.
func (c *textCall) isDynamic(m *callee) bool {
	if m.name != "Invoke" || len(c.ofType) == 0 {
		return false
	}
	_, name := edit.TypeName(c.ofType[0].Type)
	return name == "CallSite"
}

// takesCharacters reports whether the call hands out single characters, which are not followed.
func (c *textCall) takesCharacters(m *callee) bool {
	result := c.resultType.Unmodified()
	if result.Kind == metadata.ElemByRef {
		result = result.Elem
	}
	return result.Kind == metadata.ElemChar || m.owner == "Enumerable" && len(c.ofMethod) > 0 && c.ofMethod[0].Kind == metadata.ElemChar
}

func (c *textCall) use(m *callee) {
	for _, text := range append(c.inputs(m), c.this) {
		if text != 0 {
			c.uses = append(c.uses, textUse{text, c.method, m})
		}
	}
}

// holdsTraces reports whether s is a collection of exceptions or frames.
func holdsTraces(g *textGraph, s *edit.Sig) bool {
	element := cmp.Or(at(s.Args, 0), s.Elem)
	return element != nil && g.kindOf(element) == traceSource
}

// inputs returns the arguments whose text a callee may use. An exception that is only stored or passed on
// as an exception is not among them.
func (c *textCall) inputs(m *callee) []spot {
	inputs := slices.Clone(c.args)
	for i, param := range c.sig.Params[:min(len(c.sig.Params), len(inputs))] {
		if inputs[i] != 0 && (c.kindOf(param) == traceSource || m.library == blind && !m.isTuple && c.isTyped(c.actual(param))) {
			inputs[i] = 0
		} else if m.library == formatting {
			inputs[i] = c.shown(inputs[i], c.actual(param))
		}
	}
	return inputs
}

// mix lets the text of the instance and of each argument reach all that a callee can hand out.
func (c *textCall) mix(m *callee) spot {
	result, inputs := c.this, c.inputs(m)
	if m.text != givesStdout && m.text != tellsListeners {
		result = c.spotFor(c.resultType)
		c.put(result, c.resultType, c.this)
	}
	for i, input := range inputs {
		if input == 0 {
			continue
		}
		if m.text == keeps {
			c.contain(c.this, input)
		}
		if c.this == 0 {
			c.put(result, c.resultType, input)
		} else if c.isHolder[c.this] && !m.onlyReads {
			c.write(c.this, input)
		} else if _, isFixed := c.fixed(c.resultType); !isFixed {
			c.copyText(result, input)
		}
		param := at(c.sig.Params, i)
		if param != nil && param.Kind == metadata.ElemObject {
			c.alias(c.boxed, input)
		}
		isExtended := i == 0 && c.this == 0 && !c.isNew && (m.text == keeps || m.library == reflective)
		if param != nil && c.isHolder[input] && (m.text == fills || isExtended || param.Kind == metadata.ElemByRef || c.isCallback(param)) {
			c.write(input, c.this)
			for _, other := range inputs {
				if other != input {
					c.write(input, other)
				}
			}
		}
	}
	return result
}

func (g *textGraph) isCallback(s *edit.Sig) bool {
	def := g.typeDef(s.Named())
	if def == nil || !isUnknown(def) {
		return def != nil && (g.derivesFrom(def, "System", "Delegate") || def.Name == "FSharpFunc`2")
	}
	return oneOf(def.Name, "Func`* Action* Predicate`1 Converter`2 Comparison`1 SpanAction`2 MatchEvaluator") || !strings.HasPrefix(def.Namespace, "System") ||
		strings.Contains(def.Name, "EventHandler") || strings.HasSuffix(def.Name, "Callback")
}
