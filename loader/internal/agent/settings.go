package agent

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/loader/shell"
)

// Place is where a setting stands. It is the zero value for a default, and has no Path for a variable.
type Place struct {
	Path string
	Line int
}

// Setting is a value with its place.
type Setting[T any] struct {
	Value T
	Place
}

// Hides is the restriction of a setting that keeps a skill from the model.
func (p Place) Hides(message, fix string) fault.Restriction {
	return fault.Restriction{
		Outcome: fault.Hidden, Path: filepath.ToSlash(p.Path), Line: p.Line, Message: message, Fix: fix,
		Placeless: p.Path == "",
	}
}

// Format is how an agent reads one kind of file, and what it does about a damaged one.
type Format struct {
	Syntax jsonfile.Syntax
	// RefusesBOM takes a byte order mark for damage.
	RefusesBOM bool
	Rule       rules.Rule
	// Outcome completes "…, so".
	Outcome string
}

// Fatal is the format of a file without which the agent does not start.
func Fatal(syntax jsonfile.Syntax) Format {
	return Format{Syntax: syntax, Rule: rules.CrashesAgent, Outcome: "the agent does not start"}
}

// Optional is the format of a settings file that the agent passes over when it is damaged.
func Optional(syntax jsonfile.Syntax) Format {
	return Format{Syntax: syntax, Rule: rules.InvalidSettings, Outcome: "the agent ignores the whole file"}
}

// File is a settings file or a manifest. It has no members unless it is a JSON object.
type File struct {
	jsonfile.Object
	Path string
	// Exists is true of a damaged file too.
	Exists, Damaged bool

	host   *Host
	format Format
}

// ReadText reads a settings file. One that exists and that we cannot read is reported, and gives no text.
func (h *Host) ReadText(path string) (text string, exists bool) {
	data, exists := h.readSettings(path)
	return document.Decode(data), exists
}

func (h *Host) readSettings(path string) (data []byte, exists bool) {
	data, err := h.ReadFile(path)
	if err == nil || storage.Absent(err) || storage.Unavailable(err) || errors.Is(err, storage.ErrDangling) {
		return data, err == nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	h.Report(Problem{
		Rule: rules.InvalidSettings, Path: path,
		Message: fmt.Sprintf("the file cannot be read (%v), so what it sets is not known", err),
		Fix:     fmt.Sprintf("Make it a readable file of at most %d MB.", MaxSettingsBytes>>20),
	})
	h.Skip("the settings in " + path)
	return nil, false
}

// ReadJSON reads a file that holds an object, and reports any damage. A blank file is an empty object.
func (h *Host) ReadJSON(path string, format Format) *File {
	data, exists := h.readSettings(path)
	f := h.ParseJSON(path, document.Decode(data), format)
	f.Exists = exists
	if format.RefusesBOM && bytes.HasPrefix(data, []byte(document.ByteOrderMark)) {
		f.Refuse(1, "", "the file starts with a byte order mark", `Save it as "UTF-8", not "UTF-8 with BOM".`)
	}
	return f
}

// ReadState is ReadJSON for a file that the agent rewrites all the time, which is therefore not watched.
func (h *Host) ReadState(path string, format Format) *File {
	h.seen[filepath.ToSlash(path)] = true
	return h.ReadJSON(path, format)
}

// ParseJSON is ReadJSON for text that comes from elsewhere, such as a variable.
func (h *Host) ParseJSON(name, text string, format Format) *File {
	f := &File{Path: name, host: h, format: format}
	if strings.TrimSpace(text) == "" {
		return f
	}
	value, err := format.Syntax.Parse([]byte(text))
	if err != nil {
		f.Refuse(err.Line, "", err.Reason, err.Fix)
	} else if f.Expect("the file", value, jsonfile.Map) {
		f.Object = value.Object()
	}
	return f
}

// At is the place of one of the file's values.
func (f *File) At(value jsonfile.Value) Place { return Place{Path: f.Path, Line: value.Line} }

// Refuse reports damage, after which the file has no members.
func (f *File) Refuse(line int, subject, cause, fix string) {
	f.Object, f.Damaged = nil, true
	f.host.Report(Problem{
		Rule: f.format.Rule, Path: f.Path, Line: line, Subject: subject,
		Message: cause + ", so " + f.format.Outcome, Fix: fix,
	})
}

// DropInvalid takes out each key that isValid refuses when it stands alone, for an agent that applies the rest.
func (f *File) DropInvalid(isValid func(*File) bool) {
	f.Object = slices.DeleteFunc(f.Object, func(member jsonfile.Member) bool {
		format := Format{Rule: rules.InvalidSettings, Outcome: "the agent ignores that key"}
		return !isValid(&File{Object: jsonfile.Object{member}, Path: f.Path, host: f.host, format: format})
	})
}

// Expect refuses a value that is there and of another kind, and reports whether all is well.
func (f *File) Expect(key string, value jsonfile.Value, kinds ...jsonfile.Kind) bool {
	if value.Kind() == jsonfile.Absent || slices.Contains(kinds, value.Kind()) {
		return true
	}
	f.Refuse(value.Line, key, fmt.Sprintf("%s is %s", key, value.Kind()), fmt.Sprintf("Make it %s.", kinds[0]))
	return false
}

// Names has the texts of a list, or one text, each with its place.
func (f *File) Names(value jsonfile.Value) (names []Setting[string]) {
	for _, item := range append(value.Items(), value) {
		if item.Kind() == jsonfile.String {
			names = append(names, Setting[string]{item.Text(), f.At(item)})
		}
	}
	return names
}

// IsOn reads a variable as a switch.
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// Override sets a key of an ordered map, as merging JSON objects does: the key keeps its first place.
func Override[T any](entries []Keyed[T], key string, setting Setting[T]) []Keyed[T] {
	at := slices.IndexFunc(entries, func(e Keyed[T]) bool { return e.Key == key })
	if at < 0 {
		return append(entries, Keyed[T]{key, setting})
	}
	entries[at].Setting = setting
	return entries
}

// Keyed is an entry of an ordered map of settings.
type Keyed[T any] struct {
	Key string
	Setting[T]
}

// NamedFolder reports whether a folder that a setting names is there, and says so if it is not.
func (h *Host) NamedFolder(at Place, dir string) bool {
	isThere := h.IsDir(dir)
	if !isThere {
		h.Report(Problem{
			Rule: rules.InvalidSettings, Path: at.Path, Line: at.Line, Subject: dir,
			Message: "the folder of skills " + chars.Brief(dir) + " does not exist, so the agent passes over it",
			Fix:     "Correct the path, or delete it.",
		})
	}
	return isThere
}

// Run is the fix that is a command. Its last word comes from a file, so it is quoted unless it is plain.
func Run(command, word string) string { return "Run:\n" + Command(command, word) }

// Command ends a command with a word that may be untrusted.
func Command(command, word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:@"
	if strings.Trim(word, plain) != "" || strings.HasPrefix(word, "-") || shell.Local().Word(word) != word {
		// PowerShell would keep a bare "--" from a program that npm has installed, which is a script there.
		local := shell.Local()
		word = local.Word("--") + " " + local.Quoted(strings.ReplaceAll(chars.Brief(word), "\n", " "))
	}
	return command + " " + word
}
