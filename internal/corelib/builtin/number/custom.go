package number

import "strings"

// symbol is one part of a custom format.
type symbol struct {
	kind byte   // one of 0 # . , % ; or 'm' for per mille, 'E' for an exponent, or zero for plain text
	text string // as it prints; of an exponent, as it was written
}

func scan(format string) (symbols []symbol) {
	for format != "" {
		s, size := symbol{text: format[:1]}, 1
		switch first := format[0]; {
		case strings.IndexByte("0#.,%;", first) >= 0:
			s.kind = first
		case strings.HasPrefix(format, "‰"):
			s, size = symbol{'m', "‰"}, len("‰")
		case first == '\\':
			size = min(2, len(format))
			s.text = format[1:size]
		case first == '\'' || first == '"':
			s.text, _, _ = strings.Cut(format[1:], format[:1])
			size = min(len(s.text)+2, len(format))
		case first == 'E' || first == 'e':
			if rest, _ := cutSign(format[1:]); strings.HasPrefix(rest, "0") {
				size = len(format) - len(strings.TrimLeft(rest, "0"))
				s = symbol{'E', format[:size]}
			}
		}
		symbols, format = append(symbols, s), format[size:]
	}
	return symbols
}

// picture is one section of a custom format.
type picture struct {
	symbols              []symbol
	whole, places        int // placeholders before and after the point
	minWhole, minPlaces  int // those that print zeros
	scale                int // a power of ten
	grouped, hasExponent bool
}

// section returns the picture for positive numbers (0), negative ones (1) or
// zero (2). One that is missing or empty is the first.
func section(symbols []symbol, index int) (p picture, isFirst bool) {
	sections := [][]symbol{nil}
	for _, s := range symbols {
		if s.kind == ';' {
			sections = append(sections, nil)
		} else {
			sections[len(sections)-1] = append(sections[len(sections)-1], s)
		}
	}
	if index >= len(sections) || sections[index] == nil {
		index = 0
	}
	p.symbols = sections[index]
	p.measure()
	return p, index == 0
}

func (p *picture) measure() {
	afterPoint, commas := false, 0
	for _, s := range p.symbols {
		switch s.kind {
		case '0', '#':
			if afterPoint {
				if p.places++; s.kind == '0' {
					p.minPlaces = p.places
				}
				continue
			}
			p.whole++
			if s.kind == '0' || p.minWhole > 0 {
				p.minWhole++
			}
			p.grouped, commas = p.grouped || commas > 0, 0
		case '.':
			afterPoint = true
		case ',':
			if p.whole > 0 && !afterPoint {
				commas++
			}
		case '%':
			p.scale += 2
		case 'm':
			p.scale += 3
		case 'E':
			p.hasExponent = true
		}
	}
	p.scale -= 3 * commas // those that no digit follows
}

func (v Value) custom(format string) string {
	symbols := scan(format)
	d := v.decimal('e', v.safeDigits()-1)
	index := 0
	if d.negative {
		index = 1
	}
	p, isFirst := section(symbols, index)
	d.point += p.scale
	if p.hasExponent {
		d = d.round(p.whole + p.places)
	} else {
		d = d.round(d.point + p.places)
	}
	if d.digits == "" {
		p, isFirst = section(symbols, 2)
		d.negative = d.negative && v.Class == Float
	}
	text := p.paint(d)
	if isFirst && text != "" {
		return d.sign() + text
	}
	return text
}

func (p *picture) paint(d decimal) string {
	exponent := 0
	if p.hasExponent {
		if d.digits != "" {
			exponent = d.point - p.whole
		}
		d.point = p.whole
	}
	whole := d.slice(min(0, d.point-p.minWhole), d.point)
	fraction := d.slice(d.point, max(len(d.digits), d.point+p.minPlaces))

	var text strings.Builder
	// writeWhole leaves so many digits for later placeholders; thus the first takes any excess.
	writeWhole := func(leave int) {
		for len(whole) > leave {
			text.WriteByte(whole[0])
			if whole = whole[1:]; p.grouped && whole != "" && len(whole)%3 == 0 {
				text.WriteByte(',')
			}
		}
	}
	left, afterPoint, exponentDue := p.whole, false, true
	for _, s := range p.symbols {
		switch isDigit := s.kind == '0' || s.kind == '#'; {
		case isDigit && !afterPoint:
			left--
			writeWhole(left)
		case isDigit:
			n := min(1, len(fraction))
			text.WriteString(fraction[:n])
			fraction = fraction[n:]
		case s.kind == '.':
			if writeWhole(0); !afterPoint && fraction != "" {
				text.WriteByte('.')
			}
			afterPoint = true
		case s.kind == 'E' && exponentDue:
			text.WriteString(exponentText(s.text[0], exponent, min(strings.Count(s.text, "0"), 10), s.text[1] == '+'))
			exponentDue = false
		case s.kind != ',':
			text.WriteString(s.text)
		}
	}
	return text.String()
}
