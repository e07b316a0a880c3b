package inventory

import (
	"encoding/json"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// asJSON converts a value of the frontmatter, so that hooks and servers have one reader. Each part keeps its line.
func (s *scanner) asJSON(value *header.Value, headerLine int) jsonfile.Value {
	if value == nil {
		return jsonfile.Value{}
	}
	w := jsonWriter{line: 2 - headerLine}
	w.write(value, 0)
	converted, damage := jsonfile.Strict.Parse([]byte(w.out.String()))
	if damage != nil || w.isCut {
		s.noteUnknown("frontmatter", headerLine+value.Line-1)
	}
	return converted
}

type jsonWriter struct {
	out strings.Builder
	// line is the one being written, as the frontmatter counts.
	line  int
	isCut bool
}

// write has limits, since aliases can unfold without end.
func (w *jsonWriter) write(value *header.Value, depth int) {
	const deepest, mostBytes = 20, 1 << 20
	for ; w.line < value.Line; w.line++ {
		w.out.WriteByte('\n')
	}
	separate := func(i int) {
		if i > 0 {
			w.out.WriteByte(',')
		}
	}
	switch {
	case depth > deepest || w.out.Len() > mostBytes:
		w.isCut = true
		w.out.WriteString("null")
	case value.Kind == header.List:
		w.out.WriteByte('[')
		for i, item := range value.Items {
			separate(i)
			w.write(item, depth+1)
		}
		w.out.WriteByte(']')
	case value.Kind == header.Map:
		w.out.WriteByte('{')
		for i, field := range value.Fields {
			separate(i)
			w.write(field.Key, depth+1)
			w.out.WriteByte(':')
			w.write(field.Value, depth+1)
		}
		w.out.WriteByte('}')
	default:
		quoted, _ := json.Marshal(value.Text) // any string can be written
		w.out.Write(quoted)
	}
}
