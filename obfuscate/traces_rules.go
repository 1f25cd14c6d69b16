package obfuscate

// A textRule says what a callee does with text.
type textRule uint8

const (
	computes textRule = iota // anything: the assumption for all that is not listed
	passesOn                 // the instance takes the arguments, and the result holds all of them
	keeps                    // also, the instance holds on to arguments that are holders
	fills                    // also, the arguments that are holders are written into
	ignores
	opensFile
	seeks
	usesMember
	givesTrace
	givesStdout
	givesStderr
	redirectsStderr
	tellsListeners
)

// textTraits say how a callee treats the text of a trace.
type textTraits struct {
	text          textRule
	isTuple       bool // its instances print their fields
	onlyReads     bool // it leaves its instance as it is
	onlyCounts    bool // its result says how many items there are, or how far some work is, and nothing of their text
	isKeyed       bool // of all text, it looks only at that of its first argument
	isOwnDelegate bool
}

func textTraitsOf(m *callee, isOwnDelegate bool) textTraits {
	const counting = "get_Count Count Any All MoveNext get_IsEmpty get_IsDefault* get_IsCompleted* get_IsFaulted get_IsCanceled get_IsValueCreated " +
		"get_HasValue get_Current get_Key get_Value get_Item* get_Result GetResult Invoke TryAdd TryDequeue TryPeek TryPop TryTake TryRead TryWrite " +
		"TrySet* Wait* QueueUserWorkItem"
	t := textTraits{
		text: keeps, isOwnDelegate: isOwnDelegate,
		isTuple:   m.is("Tuple* ValueTuple* KeyValuePair*", "*"),
		onlyReads: m.is("*", "get_* Contains* TryGet* IndexOf Remove GetString GetObject"),
		isKeyed:   m.is(dictionaries, "get_Item TryGetValue ContainsKey TryAdd Remove TryRemove"),
	}
	t.onlyCounts = m.library == blind && !t.isKeyed && (m.is("*", counting) || m.is("Array ImmutableArray`1 Span`1 ReadOnlySpan`1", "get_Length"))
	if !isOwnDelegate {
		t.text = textRuleFor(m)
	}
	return t
}

func textRuleFor(m *callee) textRule {
	switch {
	case m.is("Object ValueType", "GetType ReferenceEquals .ctor"), m.is("Monitor GC", "*"), m.is("String", "IsNullOr*"),
		m.is("ArgumentNullException ArgumentException", "ThrowIfNull*"), m.is("Environment", "FailFast"), m.is("Array", "Clear"),
		m.is("EventLog EventSource MessageBox Debugger", "*"):
		return ignores
	case m.is("Environment", "get_StackTrace"), m.isOfException("get_StackTrace"), m.is("UnhandledExceptionEventArgs", "get_ExceptionObject"):
		return givesTrace
	case m.library == reflection && oneOf(m.name, "GetValue SetValue Invoke InvokeMember CreateInstance"):
		return usesMember
	case m.is("Console", "get_Out OpenStandardOutput"), m.is("ConsoleTraceListener", ".ctor"),
		m.namespace == "Microsoft.FSharp.Core" && oneOf(m.name, "PrintFormat PrintFormatLine ConsoleOut"):
		return givesStdout
	case m.is("Console", "get_Error OpenStandardError"):
		return givesStderr
	case m.is("Console", "SetError"):
		return redirectsStderr
	case m.is("Trace Debug", "*"):
		return tellsListeners
	case m.is("File", "Append* Create* Open* Read* Write*"), m.is("FileStream FileInfo StreamReader StreamWriter", ".ctor"):
		return opensFile
	case m.is("Stream FileStream", "Seek"):
		return seeks
	case !onlyMovesText(m):
		return computes
	case oneOf(m.name, "Copy CopyTo* TryCopyTo Read* TryFormat GetBytes GetChars WriteTo Serialize Save Fill"):
		return fills
	case oneOf(m.name, ".ctor Add TryAdd Insert Push Enqueue Subscribe Invoke set_* add_*"):
		return keeps
	}
	return passesOn
}

// onlyMovesText reports whether all that a method does with text shows in its result, its instance and its arguments.
func onlyMovesText(m *callee) bool {
	switch {
	case m.is("String", "*"):
		return oneOf(m.name, "Concat Format Join ToString Trim* ReplaceLineEndings Intern Clone Create .ctor op_Implicit")
	case m.is("MemoryExtensions", "*"):
		return oneOf(m.name, "AsSpan AsMemory Trim* TryWrite")
	case m.is("Enumerable", "*"):
		return oneOf(m.name, "Aggregate All Any Append AsEnumerable Cast Concat Count DefaultIfEmpty Distinct ElementAt* First* Last* OfType Prepend "+
			"Repeat Reverse Select* Single* Skip* Take* ToArray ToList Where Zip")
	case m.is("Console Regex*", "*"), m.is("StringBuilder", "Replace"), m.is("*", "Sort ExceptWith IntersectWith SymmetricExceptWith"), m.namespace == "Microsoft.VisualBasic":
		return false
	}
	return m.library != reflective || isLogger(m) ||
		oneOf(m.namespace, "System.Text.Json* System.Xml* Newtonsoft.Json* Microsoft.FSharp.Core Microsoft.VisualBasic.CompilerServices")
}

// loggers are the namespaces, and the assemblies, of the logging libraries.
const loggers = "Microsoft.Extensions.Logging* Serilog* NLog* log4net*"

func isLogger(m *callee) bool { return oneOf(m.namespace, loggers) }
