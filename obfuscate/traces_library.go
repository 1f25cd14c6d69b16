package obfuscate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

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
	case seeks:
		c.measured = &textUse{c.this, c.method, m}
		return 0
	case usesMember:
		c.this = c.reflectable
	case opensFile:
		if path := at(c.sig.Params, 0); path != nil && path.Kind == metadata.ElemString && at(c.args, 0) != 0 {
			c.this, c.args = c.file(c.args[0]), append([]spot{0}, c.args[1:]...)
		}
	default:
	}
	if m.isOfException("GetObjectData") && !strings.HasSuffix(c.method.Name, m.name) { // an override only adds to the data
		c.use(m, c.traces)
	}
	if c.this == c.traces && m.name != "ToString" || c.isNew && c.kindOf(c.resultType) == traceSource {
		if c.this = c.messages; !c.isNew && holdsTraces(c.textGraph, c.resultType) {
			return c.traces
		}
	} else if c.isDynamic(m) || m.text == computes || c.losesText(m) || c.formatsObjects && m.library == formatting {
		c.use(m, c.examined(m)...)
	}
	if m.name == "ToString" {
		c.this = c.through(formats, c.this)
	}
	return c.mix(m)
}

// file returns the spot for the content of the file that a variable or literal names.
func (g *textGraph) file(path spot) spot {
	if g.files[path] == 0 {
		g.files[path] = g.newSpot(true)
	}
	return g.files[path]
}

// isDynamic reports whether the call is bound at run time, so that it may do anything.
func (c *textCall) isDynamic(m *callee) bool {
	if m.name != "Invoke" || len(c.ofType) == 0 {
		return false
	}
	_, name := edit.TypeName(c.ofType[0].Type)
	return name == "CallSite"
}

// losesText reports whether the call may turn text into what is not followed, such as a number or a change of global state.
func (c *textCall) losesText(m *callee) bool {
	if m.isOwnDelegate || isLogger(m) || m.text == givesStdout || m.text == tellsListeners {
		return false
	} else if slices.ContainsFunc(c.ofMethod, isCharacter) {
		return true
	}
	result := c.resultType.Unmodified()
	if result.Kind == metadata.ElemByRef || result.Kind == metadata.ElemSZArray && !isCharacter(result.Elem) {
		result = result.Elem
	}
	switch kind := c.kindOf(result); {
	case result.Kind == metadata.ElemVoid:
		return !c.sig.CallConv.HasThis() && c.this == 0 && m.text != fills && !slices.ContainsFunc(c.sig.Params, c.takesResult)
	case kind == noText:
		return !m.onlyCounts || slices.ContainsFunc(c.ofType, isCharacter)
	default:
		return kind == ownClass && m.isKeyed
	}
}

// takesResult reports whether a callee can hand text out through a parameter.
func (g *textGraph) takesResult(param *edit.Sig) bool {
	return param.Kind == metadata.ElemByRef || g.isCallback(param)
}

// examined returns the values whose text a callee that computes may look at.
func (c *textCall) examined(m *callee) []spot {
	switch {
	case m.isKeyed:
		return c.inputs(m)[:min(1, len(c.args))]
	case !oneOf(m.namespace, "System* Microsoft.FSharp* Microsoft.VisualBasic*"): // it may read the trace of an exception
		return append(slices.Clone(c.args), c.this)
	case m.library == blind && len(c.ofType) > 0 && !slices.ContainsFunc(c.ofType, c.isElementOfText):
		return c.inputs(m)
	}
	return append(c.inputs(m), c.this)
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
			inputs[i] = c.through(formats, c.shown(inputs[i], c.actual(param)))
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
		if param != nil && c.isHolder[input] && (m.text == fills || isExtended || c.takesResult(param)) {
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
