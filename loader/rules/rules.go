// Package rules names and documents everything that skillscope can report.
package rules

import "slices"

// Rule is the stable name of one kind of finding.
type Rule string

// Severity says what a finding costs the author.
type Severity string

const (
	// Error means that the agent loses something that the author meant it to have.
	Error Severity = "error"
	// Warning means that it gets something other than was written, or that the specification is broken.
	Warning Severity = "warning"
	// Note is advice.
	Note Severity = "note"
)

// Rank orders severities: the graver, the higher. No severity ranks 0.
func (s Severity) Rank() int {
	return slices.Index([]Severity{Note, Warning, Error}, s) + 1
}

// The rules. docs/rules.md describes each.
const (
	BOM                 Rule = "bom"
	Encoding            Rule = "encoding"
	NoFrontmatter       Rule = "no-frontmatter"
	FrontmatterNotFirst Rule = "frontmatter-not-first"
	FrontmatterFence    Rule = "frontmatter-fence"
	InvalidYAML         Rule = "invalid-yaml"
	MissingField        Rule = "missing-field"
	TooLarge            Rule = "too-large"
	Unreadable          Rule = "unreadable"
	Symlink             Rule = "symlink"
	SourceUnreadable    Rule = "source-unreadable"
	CrashesAgent        Rule = "crashes-agent"
	BrokenOverride      Rule = "broken-override"

	FileName          Rule = "file-name"
	TooDeep           Rule = "too-deep"
	LooseFile         Rule = "loose-file"
	SourceIsSkill     Rule = "source-is-skill"
	DuplicateInSource Rule = "duplicate-in-source"
	LookalikeName     Rule = "lookalike-name"

	NameFormat   Rule = "name-format"
	NameMismatch Rule = "name-mismatch"
	Truncated    Rule = "truncated"
	CommentCut   Rule = "comment-cut"
	NotText      Rule = "not-text"
	DuplicateKey Rule = "duplicate-key"
	MisspeltKey  Rule = "misspelt-key"
	ToolsSplit   Rule = "tools-split"
	ModulePath   Rule = "module-path"

	ForgedStructure  Rule = "forged-structure"
	HiddenCharacters Rule = "hidden-characters"

	IdenticalOverride    Rule = "identical-override"
	NestedSkill          Rule = "nested-skill"
	BrokenLink           Rule = "broken-link"
	LongBody             Rule = "long-body"
	MultiLineDescription Rule = "multi-line-description"
	UnknownKey           Rule = "unknown-key"

	InvalidSettings  Rule = "invalid-settings"
	PluginManifest   Rule = "plugin-manifest"
	OverBudget       Rule = "over-budget"
	VagueDescription Rule = "vague-description"
	SwitchedOff      Rule = "switched-off"

	Uncovered  Rule = "uncovered"
	EmptySkill Rule = "empty-skill"
	LinkAsText Rule = "link-as-text"
	LFSPointer Rule = "lfs-pointer"

	NotShared     Rule = "not-shared"
	SubagentSkill Rule = "subagent-skill"
	ListedTwice   Rule = "listed-twice"

	MissingFile            Rule = "missing-file"
	SameDescription        Rule = "same-description"
	PlaceholderDescription Rule = "placeholder-description"

	ReplacesBuiltIn Rule = "replaces-built-in"

	OutdatedPlugin Rule = "outdated-plugin"
	LostOnInstall  Rule = "lost-on-install"
	NeedsSkill     Rule = "needs-skill"
	UploadRefused  Rule = "upload-refused"

	PathsMatchNothing Rule = "paths-match-nothing"
)

var positions = func() map[Rule]int {
	at := make(map[Rule]int, len(definitions))
	for i, d := range definitions {
		at[d.rule] = i + 1
	}
	return at
}()

// All lists the rules, gravest first.
func All() []Rule {
	all := make([]Rule, len(definitions))
	for i, d := range definitions {
		all[i] = d.rule
	}
	return all
}

func (r Rule) definition() definition {
	if at := positions[r]; at > 0 {
		return definitions[at-1]
	}
	return definition{}
}

// Severity is the rule's usual severity, or "" for a name that is not a rule.
// A finding that makes a stricter agent drop the skill is always an Error.
func (r Rule) Severity() Severity { return r.definition().severity }

// Summary says in a sentence what the rule finds.
func (r Rule) Summary() string { return r.definition().summary }

// Remedy says in general what to do about it.
func (r Rule) Remedy() string { return r.definition().remedy }
