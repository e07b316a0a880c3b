package judge

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
)

// Split locates the frontmatter by the agent's rule, or else by the tolerant one. It reports whether there is any.
func (r *Reading) Split(fence Fence) bool {
	start, end, ok := fence(r.File.Data)
	if !ok {
		return r.splitAsMeant()
	}
	r.Frontmatter.Text = r.File.Text(start, end)
	r.FirstLine, _ = r.File.Position(start)
	return true
}

func (r *Reading) splitAsMeant() bool {
	r.Record(fault.Drops, fault.NoFence{})
	meant := r.File.Meant()
	r.Frontmatter.Text = meant.Header
	r.FirstLine = meant.HeaderLine
	isOneLine := !bytes.Contains(r.File.Data, []byte("\n"))
	return meant.HeaderLine > 0 && (isOneLine || strings.TrimSpace(meant.Header) != "")
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// UnifyLineEnds follows Split for an agent that turns each CRLF and each CR into a line feed.
func (r *Reading) UnifyLineEnds() {
	if strings.Contains(r.Frontmatter.Text, "\r") {
		r.Frontmatter.Text = lineEnds.Replace(r.Frontmatter.Text)
	}
}

// Parser is how an agent gets from the text of a header to its fields.
type Parser struct {
	Dialect header.Dialect
	// Repairs are the mistakes that the agent corrects by itself.
	Repairs []header.MistakeKind
	// Accepts, if set, says whether a mapping will do without Rescue.
	Accepts func(*header.Value) bool
	// Rescue reads a header that the dialect does not load as a mapping. Where it returns nil, that failure stands.
	Rescue func(text string) *header.Value
}

// Each tool costs far more than its two bytes of text.
const maxToolsBytes = 1 << 20

// Parse sets Fields, and reports whether it could.
func (r *Reading) Parse(parser Parser) bool {
	r.printer.Language = parser.Dialect.Language
	parser.Dialect = parser.Dialect.With(&r.File.Headers)
	fields, err := parser.parse(r.Frontmatter.Text)
	switch {
	case err == nil:
	case err.Failure == header.Invalid:
		fields = r.mend(parser, err)
	default:
		r.recordException(err)
		return false
	}
	switch {
	case fields == nil:
		return false
	case fields.Kind == header.Null:
		fields = header.Pairs()
	case fields.Kind != header.Map:
		mended, mistakes := parser.Dialect.Mend(r.Frontmatter.Text)
		r.Record(fault.Drops, fault.NotMapping{Value: fields, Mended: mended, Mistakes: mistakes})
		return false
	}
	if tools := fields.Get("allowed-tools"); tools != nil && len(tools.Text) > maxToolsBytes {
		r.recordException(&header.Error{
			Failure: header.TooComplex,
			Reason:  fmt.Sprintf("allowed-tools is longer than %d MB", maxToolsBytes>>20),
			Fix:     "List only the tools that the skill needs.",
		})
		return false
	}
	r.Fields = fields
	return true
}

func (p Parser) parse(text string) (*header.Value, *header.Error) {
	fields, err := p.Dialect.Parse(text)
	needsRescue := err != nil && err.Failure != header.TooComplex
	if err == nil {
		needsRescue = fields.Kind != header.Map || p.Accepts != nil && !p.Accepts(fields)
	}
	if p.Rescue != nil && needsRescue {
		if rescued := p.Rescue(text); rescued != nil {
			return rescued, nil
		}
	}
	return fields, err
}

func (r *Reading) recordException(err *header.Error) {
	effect := fault.Drops
	if err.Failure == header.TooComplex {
		effect = fault.Unknown
	}
	r.Record(effect, fault.Exception{Err: err})
}

// mend records the causes of invalid YAML, and returns what the author meant where that is clear.
func (r *Reading) mend(parser Parser, err *header.Error) *header.Value {
	dialect := parser.Dialect
	if r.wasNeverClosed() && r.splitAsMeant() {
		var fields *header.Value
		fields, err = dialect.Parse(r.Frontmatter.Text)
		if err == nil {
			return fields
		}
	}
	text := r.Frontmatter.Text
	mended, mistakes := dialect.Mend(text)
	fields, stillInvalid := dialect.Parse(mended)
	unrepaired := slices.DeleteFunc(slices.Clone(mistakes), func(m header.Mistake) bool {
		return slices.Contains(parser.Repairs, m.Kind)
	})
	for _, mistake := range unrepaired {
		r.Record(fault.Drops, fault.Mistake{Mistake: mistake, HeaderLine: r.FirstLine})
	}
	// Some parsers reject a quoted value before the last CRLF. If the correction would cause that error, report it now
	// too.
	if stillInvalid == nil && len(unrepaired) > 0 && strings.HasSuffix(text, "\r") {
		if _, next := dialect.Parse(mended + "\r"); next != nil {
			r.Record(fault.Drops, fault.InvalidOnceMended{Err: next})
		}
	}
	if len(mistakes) == 0 || stillInvalid != nil && len(unrepaired) == 0 {
		lastLine := strings.Count(text, "\n") + 1
		r.Record(fault.Drops, fault.InvalidYAML{Err: err, Line: r.FileLine(min(err.Line, lastLine))})
	}
	return fields
}

func (r *Reading) wasNeverClosed() bool {
	text := strings.ReplaceAll(r.Frontmatter.Text, "\r\n", "\n")
	return document.RunsIntoProse(text) && r.File.Meant().Closing == ""
}

// KeepWithoutFrontmatter is for an agent that loads a skill whose frontmatter it cannot find or read.
// It leaves Fields usable, and reports whether the author's frontmatter was lost.
func (r *Reading) KeepWithoutFrontmatter() (lost bool) {
	var kept []fault.Fault
	for _, f := range r.Faults {
		switch f.Cause.(type) {
		case fault.UTF16, fault.BOM, fault.NoFence, fault.Mistake,
			fault.InvalidYAML, fault.InvalidOnceMended, fault.NotMapping:
			if _, noFence := f.Cause.(fault.NoFence); noFence && r.File.Meant().HeaderLine == 0 {
				continue // there was none to lose
			}
			f.Effect = fault.LosesFrontmatter
			lost = true
		}
		kept = append(kept, f)
	}
	r.Faults = kept
	if lost || r.Fields == nil {
		r.Fields = header.Pairs()
	}
	return lost
}
