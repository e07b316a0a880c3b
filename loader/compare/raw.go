package compare

import "unicode/utf8"

// Raw has the bytes of those fields of an object that are not UTF-8, which a JSON string cannot hold, by their names.
type Raw map[string][]byte

func (r Raw) keep(field string, text *string) Raw {
	if utf8.ValidString(*text) {
		return r
	}
	if r == nil {
		r = Raw{}
	}
	r[field] = []byte(*text)
	return r
}

func (r Raw) restore(field string, text *string) Raw {
	if data, isKept := r[field]; isKept {
		*text = string(data)
	}
	return r
}

// KeepRaw prepares a list for saving.
func (l *List) KeepRaw() { l.eachPath(Raw.keep) }

// eachPath visits the fields that may hold a part of a path.
func (l *List) eachPath(visit func(r Raw, field string, text *string) Raw) {
	l.Raw = visit(l.Raw, "prompt", l.Prompt)
	for i := range l.Sources {
		s := &l.Sources[i]
		s.Raw = visit(visit(s.Raw, "path", &s.Path), "label", &s.Label)
	}
	for _, p := range l.Plugins {
		for j := range p.Files {
			p.Files[j].Raw = visit(p.Files[j].Raw, "name", &p.Files[j].Name)
		}
	}
	for i := range l.Skills {
		s := &l.Skills[i]
		s.Raw = visit(visit(visit(s.Raw, "name", &s.Name), "path", &s.Path), "relative_path", &s.RelativePath)
		for j := range s.Files {
			s.Files[j].Raw = visit(s.Files[j].Raw, "name", &s.Files[j].Name)
		}
	}
}
