package fault

import (
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// The causes in a file's bytes and frontmatter.
type (
	// Unreadable is a file that cannot be read, by one of storage's errors.
	Unreadable struct{ Err error }
	// RefusedLink is a file that the agent does not open because it is a link.
	RefusedLink struct{ Why string }
	// TooLong is a file over the agent's limit, in characters.
	TooLong struct{ Length, Limit int }
	// UTF16 is a file in that encoding.
	UTF16 struct{}
	// BOM is a byte order mark that the agent does not strip.
	BOM struct{}
	// InvalidByte is a file that is not UTF-8.
	InvalidByte struct{}
	// NoFence is frontmatter that the agent does not find. The tolerant reading shows why.
	NoFence struct{}
	// Mistake is a common error in one entry, with its correction. HeaderLine is where its header starts.
	Mistake struct {
		header.Mistake
		HeaderLine int
	}
	// InvalidYAML is a parser's error that no Mistake accounts for, at a line of the file.
	InvalidYAML struct {
		Err  *header.Error
		Line int
	}
	// InvalidOnceMended is an error that correcting the mistakes would bring on.
	InvalidOnceMended struct{ Err *header.Error }
	// Exception is a failure that is no YAML error: one that the parser raises, or one of our limits.
	Exception struct{ Err *header.Error }
	// NotMapping is frontmatter that parses as something else. Mended is its correction, if Mistakes has any.
	NotMapping struct {
		Value    *header.Value
		Mended   string
		Mistakes []header.Mistake
	}
)

// The causes in a value.
type (
	// Missing is a required key that is absent or blank.
	Missing struct{ Key string }
	// NotText is a value of another kind, which the agent prints as Printed.
	NotText struct{ Key, Printed string }
	// TextRequired is a value of another kind, which the agent refuses.
	TextRequired struct{ Key string }
	// Cut is a value of Length characters of which the agent keeps Limit, and loses Lost.
	Cut struct {
		Key, Lost     string
		Length, Limit int
	}
	// SplitTools is a string of tools that the agent split into Names.
	SplitTools struct {
		Names     []string
		ListsWork bool
	}
	// NameFormat is a name that breaks the specification's form in the way that Flaw says.
	NameFormat struct{ Flaw string }
	// NameMismatch is a name that differs from its folder's.
	NameMismatch struct{ Name string }
	// Objection is a cause that only one agent has, in that agent's words. It is placed at Key, or else at Line.
	Objection struct {
		Rule rules.Rule
		// Path is set where the cause lies in another file than the skill's.
		Path         string
		Key          string
		Line         int
		Message, Fix string
	}
)

func (Unreadable) cause()        {}
func (RefusedLink) cause()       {}
func (TooLong) cause()           {}
func (UTF16) cause()             {}
func (BOM) cause()               {}
func (InvalidByte) cause()       {}
func (NoFence) cause()           {}
func (Mistake) cause()           {}
func (InvalidYAML) cause()       {}
func (InvalidOnceMended) cause() {}
func (Exception) cause()         {}
func (NotMapping) cause()        {}
func (Missing) cause()           {}
func (NotText) cause()           {}
func (TextRequired) cause()      {}
func (Cut) cause()               {}
func (SplitTools) cause()        {}
func (NameFormat) cause()        {}
func (NameMismatch) cause()      {}
func (Objection) cause()         {}
