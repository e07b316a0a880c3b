package header

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// MaxPrinted bounds the lists and mappings of one header once printed,
// because aliases can expand a few lines without limit.
const MaxPrinted = 2 << 20

// Printer turns values into the text that the agent's language makes of them.
type Printer struct {
	Language Language
	spent    int
	out      []byte
	open     map[*Value]bool
}

// Overflowed reports whether the values printed so far passed MaxPrinted.
func (p *Printer) Overflowed() bool { return p.spent > MaxPrinted }

// Print is Python's str(v) or JavaScript's String(v).
func (p *Printer) Print(v *Value) string {
	if v.Kind < List {
		return v.Text
	}
	p.out, p.open = p.out[:0], map[*Value]bool{}
	p.nested(v)
	if p.Overflowed() {
		return "…"
	}
	return string(p.out)
}

func (p *Printer) write(text string) {
	p.spent += max(len(text), 1)
	p.out = append(p.out, text...)
}

func (p *Printer) nested(v *Value) {
	switch {
	case p.Overflowed():
	case p.Language == JavaScript:
		p.javaScript(v)
	case v.repr != "":
		p.write(v.repr)
	case v.Kind == String:
		p.write(quotePython(v.Text, false))
	case v.Kind == List:
		p.collection(v, "[", ", ", "]")
	case v.Kind == Map:
		p.collection(v, "{", ", ", "}")
	default:
		p.write(v.Text)
	}
}

func (p *Printer) javaScript(v *Value) {
	switch {
	case v.Kind == Map:
		p.write("[object Object]")
	case v.Kind == Null || p.open[v]:
		p.write("")
	case v.Kind == List:
		p.collection(v, "", ",", "")
	default:
		p.write(v.Text)
	}
}

func (p *Printer) collection(v *Value, opening, separator, closing string) {
	if p.open[v] {
		p.write(opening + "..." + closing)
		return
	}
	p.open[v] = true
	p.write(opening)
	for i := 0; i < len(v.Items)+len(v.Fields) && !p.Overflowed(); i++ {
		if i > 0 {
			p.write(separator)
		}
		if v.Kind == List {
			p.nested(v.Items[i])
			continue
		}
		p.nested(v.Fields[i].Key)
		p.write(": ")
		p.nested(v.Fields[i].Value)
	}
	p.write(closing)
	delete(p.open, v)
}

// quotePython is repr() of a str, or of bytes without the leading b.
func quotePython(text string, bytes bool) string {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	runes := []rune(text)
	if bytes {
		runes = runes[:0]
		for i := range len(text) {
			runes = append(runes, rune(text[i]))
		}
	}
	out := []rune{quote}
	for _, r := range runes {
		switch short := strings.IndexRune("\t\n\r", r); {
		case r == quote || r == '\\':
			out = append(out, '\\', r)
		case short >= 0:
			out = append(out, '\\', rune("tnr"[short]))
		case unicode.IsPrint(r) && (!bytes || r <= unicode.MaxASCII):
			out = append(out, r)
		case r <= 0xff:
			out = append(out, []rune(fmt.Sprintf(`\x%02x`, r))...)
		case r <= 0xffff:
			out = append(out, []rune(fmt.Sprintf(`\u%04x`, r))...)
		default:
			out = append(out, []rune(fmt.Sprintf(`\U%08x`, r))...)
		}
	}
	return string(append(out, quote))
}

func printPythonFloat(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(f)), "+")
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func printJavaScriptNumber(f float64) string {
	switch size := math.Abs(f); {
	case math.IsInf(f, 0):
		return strings.TrimPrefix(fmt.Sprint(f), "+") + "inity"
	case size == 0:
		return "0"
	case size < 1e-6 || size >= 1e21:
		return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
