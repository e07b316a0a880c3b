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
)

type definition struct {
	rule     Rule
	severity Severity
	summary  string
	remedy   string
}

var definitions = []definition{
	{CrashesAgent, Error, "The agent raises an exception or hangs while loading, so it runs with no skills or not at all.", "Correct the value, link or path that is named."},
	{SourceUnreadable, Error, "A source is missing, is not a folder, or could not be read in full.", "Correct the path, or restore access to it."},
	{BrokenOverride, Error, "A dropped or ignored copy would have won, so an earlier copy is live.", "Mend the later copy, or delete it."},
	{BOM, Error, "A byte order mark stands before the opening fence.", "Save the file as UTF-8 without a BOM."},
	{Encoding, Error, "The file is not wholly valid UTF-8.", "Save the file as UTF-8."},
	{NoFrontmatter, Error, "The file has no YAML frontmatter.", "Start it with a name and a description between two `---` lines."},
	{FrontmatterNotFirst, Error, "Blank lines or text stand above the frontmatter.", "Make `---` the first line."},
	{FrontmatterFence, Error, "A `---` line is missing, malformed or has no line feed after it.", "Put `---` alone on a line above and below the fields."},
	{InvalidYAML, Error, "The frontmatter is not a YAML mapping that the agent's parser accepts.", "Use the corrected line; most often the value needs quotes."},
	{MissingField, Error, "The name or the description is absent or blank.", "Add it, with the key in lower case."},
	{TooLarge, Error, "The file is over the agent's size limit, or its frontmatter is over ours.", "Move the bulk to supporting files."},
	{Unreadable, Error, "`SKILL.md` is not a regular file, may not be read, or has a path that the agent refuses.", "Make it a readable file at a plain path."},
	{Symlink, Error, "A link dangles, loops, leaves the root or is refused.", "Repair the link, or replace it with a copy."},

	{FileName, Warning, "The file has another name, such as `README.md`, or `skill.md`, which loads only on a disk that ignores case.", "Rename it to `SKILL.md`."},
	{TooDeep, Warning, "A skill lies in a folder that the agent does not search.", "Move it up, or add its parent as a source."},
	{LooseFile, Warning, "A Markdown file with a skill's frontmatter has no folder of its own.", "Move it to `NAME/SKILL.md`."},
	{SourceIsSkill, Warning, "A source points at a skill and not at the folder that holds skills.", "Use the parent folder as the source."},
	{DuplicateInSource, Warning, "Two folders in one source have the same skill name, so sort order picks the winner.", "Rename one, or move it out of the source."},
	{LookalikeName, Warning, "Two names differ only by case or Unicode form, so neither overrides the other.", "Spell both alike."},
	{NameFormat, Warning, "The name is not 1 to 64 lower-case letters or digits with single inner hyphens.", "Rename the skill."},
	{NameMismatch, Warning, "The name differs from the folder's.", "Make them equal."},
	{Truncated, Warning, "A value is longer than the agent passes on.", "Shorten it."},
	{CommentCut, Warning, "A space and `#` started a comment and cut a value short.", "Quote the value."},
	{NotText, Warning, "A value is empty, a list, a number or a boolean where text is expected.", "Write it as quoted text, or remove the key."},
	{DuplicateKey, Warning, "A key appears twice, and the last value wins.", "Keep one."},
	{MisspeltKey, Warning, "A key is nearly one that the agent reads, such as `allowed_tools`.", "Correct its spelling."},
	{ToolsSplit, Warning, "A space or comma splits one allowed tool into several.", "Write the tools as a YAML list."},
	{ModulePath, Warning, "`module` is not a relative path to a JavaScript or TypeScript file.", "Point it at a file inside the skill's folder."},
	{ForgedStructure, Warning, "A value imitates a skill entry, a heading or one of the prompt's tags.", "Remove that part, and review where the skill came from."},
	{HiddenCharacters, Warning, "The file holds control, bidirectional, zero-width or tag characters, which the model reads and people do not see.", "Delete them."},

	{IdenticalOverride, Note, "A copy overrides another with the same `SKILL.md`.", "Delete one, unless their supporting files differ."},
	{NestedSkill, Note, "A `SKILL.md` lies inside another skill's folder, so it is not listed.", "Move it up if it should be a skill of its own."},
	{BrokenLink, Note, "The body links to a supporting file that does not exist.", "Add the file, or correct the link."},
	{LongBody, Note, "The file is over the specification's 500 lines, and a model may read only the first 100 or 1,000.", "Move detail to supporting files."},
	{MultiLineDescription, Note, "The description keeps its line breaks in the prompt.", "Fold it with `>-`."},
	{UnknownKey, Note, "The frontmatter has keys that this agent does not read.", "Leave them if another agent needs them, or move them under `metadata`."},
}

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
