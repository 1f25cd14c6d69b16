package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/highlight"
)

const ildasmUsage = `Usage: ildasm [options] FILE [options]

  -out=FILE           write to FILE, and resources beside it
  -html, -rtf         write HTML or RTF (needs -out)
  -utf8, -unicode     write UTF-8 or UTF-16 with a byte order mark
  -bytes, -tokens     show the bytes of instructions; show tokens
  -raweh              give exception clauses by label
  -caverbal           spell out the arguments of custom attributes
  -quoteallnames      put every name in quotes
  -linenum, -source   show .line directives; show source lines
  -noil, -noca        leave out method bodies; leave out custom attributes
  -pubonly            show only public items
  -visibility=A+B     show only pub, pri, fam, asm, faa, foa or psc items
  -item=CLASS[::METHOD[(SIGNATURE)]]
  -typelist, -forward list the types first; declare them first
  -headers, -stats    show the headers and the sizes of tables
  -classlist          list the types first
  -all                -headers, -classlist, -bytes and -tokens
  -metadata[=KIND]    show the metadata tables, or for mdheader, csv and schema their sizes

Only the first three letters of an option count, in either case.
`

func ildasmCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "ildasm [options] FILE",
		Short:              "Disassemble, with the options and exit statuses of ildasm",
		Long:               ildasmUsage,
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			job, err := parseIldasm(args)
			switch {
			case errors.Is(err, errIldasmHelp):
				fmt.Print(ildasmUsage)
				return nil
			case err != nil:
				fmt.Fprintf(os.Stderr, "error : %v\n\n%s", err, ildasmUsage)
				return exitStatus(exitBadInput)
			}
			err = job.run()
			if _, reported := errors.AsType[exitStatus](err); err == nil || reported {
				return err
			}
			fmt.Fprintf(os.Stderr, "error : %v\n", err)
			return exitStatus(exitBadInput)
		},
	}
}

var errIldasmHelp = errors.New("help was asked for")

func parseIldasm(args []string) (*disassembly, error) {
	job := &disassembly{options: disasm.Options{NoLines: true}}
	for _, arg := range args {
		switch {
		case arg == "--help":
			return nil, errIldasmHelp
		case isClassicOption(arg):
			if err := job.ildasmOption(arg); err != nil {
				return nil, err
			}
		case job.input != "":
			return nil, errors.New("more than one input file")
		default:
			job.input = arg
		}
	}
	if job.input == "" {
		return nil, errors.New("no input file")
	}
	if job.format != nil && job.output == "" {
		return nil, errors.New("-html and -rtf need -out")
	}
	return job, nil
}

func (job *disassembly) ildasmOption(arg string) error {
	name, value := arg[1:], ""
	if i := strings.IndexAny(name, "=:"); i >= 0 {
		name, value = name[:i], strings.Trim(name[i+1:], `"`)
	}
	name = strings.ToLower(name[:min(len(name), 3)])
	o := &job.options
	switches := map[string][]*bool{
		"byt": {&o.Bytes}, "tok": {&o.Tokens}, "raw": {&o.RawClauses}, "cav": {&o.VerbalAttributes},
		"quo": {&o.QuoteAllNames}, "sou": {&job.source}, "noi": {&o.NoCode}, "noc": {&o.NoAttributes},
		"typ": {&o.TypeList}, "cla": {&o.TypeList}, "for": {&o.Forward}, "hea": {&o.Headers}, "sta": {&o.Headers},
		"all": {&o.Headers, &o.TypeList, &o.Bytes, &o.Tokens},
		"tex": nil, "nob": nil, // .NET Framework's ildasm needed these to keep its window shut
	}
	if settings, ok := switches[name]; ok {
		for _, setting := range settings {
			*setting = true
		}
		return nil
	}
	if value == "" && (name == "out" || name == "ite" || name == "vis") {
		return fmt.Errorf("%s needs a value", arg)
	}
	switch name {
	case "?", "hel":
		return errIldasmHelp
	case "out":
		if job.output = value; strings.EqualFold(value, "con") {
			job.output = ""
		}
	case "htm":
		job.format = new(highlight.HTML())
	case "rtf":
		job.format = new(highlight.RTF())
	case "utf":
		job.encode = encodeAs(unicode.UTF8BOM)
	case "uni":
		job.encode = encodeAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))
	case "lin":
		o.NoLines = false
	case "ite":
		o.Only = append(o.Only, value)
	case "pub":
		o.Access |= disasm.Public
	case "vis":
		return addVisibilities(&o.Access, value)
	case "met":
		return job.ildasmMetadata(strings.ToLower(value))
	case "pro", "r2r":
		return fmt.Errorf("%s is not supported", arg)
	default:
		return fmt.Errorf("unknown option %s", arg)
	}
	return nil
}

func (job *disassembly) ildasmMetadata(kind string) error {
	switch kind[:min(len(kind), 3)] {
	case "", "hex", "raw", "hea", "unr":
		job.options.Tables = true
	case "mdh", "csv", "sch":
		job.options.Headers = true
	case "val": // damage is always reported
	default:
		return fmt.Errorf("unknown kind of -metadata: %s", kind)
	}
	return nil
}

func addVisibilities(access *disasm.Access, list string) error {
	known := map[string]disasm.Access{
		"pub": disasm.Public, "pri": disasm.Private, "fam": disasm.Family, "asm": disasm.Assembly,
		"faa": disasm.FamilyAndAssembly, "foa": disasm.FamilyOrAssembly, "psc": disasm.PrivateScope,
	}
	for word := range strings.SplitSeq(strings.ToLower(list), "+") {
		one, ok := known[word[:min(len(word), 3)]]
		if !ok {
			return fmt.Errorf("unknown visibility %q", word)
		}
		*access |= one
	}
	return nil
}

func encodeAs(e encoding.Encoding) func(io.Writer) io.WriteCloser {
	return func(w io.Writer) io.WriteCloser { return transform.NewWriter(w, e.NewEncoder()) }
}
