package fault

// The reasons why an agent does not look at a file.
type (
	// Misnamed is a file with another name than SKILL.md.
	Misnamed struct{ Name string }
	// SourceIsSkill is a SKILL.md directly in a source. Parent is the folder to use instead.
	SourceIsSkill struct{ Parent string }
	// BesideOwnFile is a skill in a source that has a SKILL.md of its own.
	BesideOwnFile struct{}
	// Loose is a Markdown file with no folder of its own. Proper is where it belongs.
	Loose struct{ Proper string }
	// SkippedFolder is a skill in or below a folder that the agent never enters.
	SkippedFolder struct{ Name string }
	// TooDeep is a skill Depth folders down, where the agent looks Limit down. Parent holds its folder.
	TooDeep struct {
		Depth, Limit int
		Parent       string
	}
	// Nested is a skill inside the folder of the skill named Within.
	Nested struct{ Within string }
	// BrokenLink is a child of a source that leads nowhere.
	BrokenLink struct {
		Name, Path, Target string
		Err                error
	}
)

// What a checkout may have in the place of a skill or a file.
type (
	// EmptyFolder is a child of a source with nothing in it. Submodule is true if that is known to be why.
	EmptyFolder struct{ Submodule bool }
	// LinkAsText is a file that holds a link's target.
	LinkAsText struct{ Target string }
	// LFSPointer is a file that holds the address of its content.
	LFSPointer struct{}
	// Packed is an archive of the skill Folder. It IsBare if it has the skill's files and no folder around them.
	Packed struct {
		Folder string
		IsBare bool
		// Host is the archive's path on this machine's disk, if it has one.
		Host string
	}
)

// The causes in a source.
type (
	// SourceUnlisted is a source that exists and cannot be listed, by one of storage's errors.
	SourceUnlisted struct{ Err error }
	// SourceMissing is a source that does not exist.
	SourceMissing struct {
		// Tilde marks a path that starts with "~".
		Tilde bool
		// Flat stores have no folders, so the agent finds the source empty.
		Flat bool
		// Host is where the agent looks, if that is not the path as typed.
		Host string
		// FromRoot is the path that exists, where the typed one repeats the root. Near is a sibling with a like name.
		FromRoot, Near string
		// Repository is the path, if it reads like OWNER/REPO and no such OWNER is here.
		Repository string
	}
	// LoopingChild is a link in a source that loops.
	LoopingChild struct{ Name string }
	// SourceIncomplete is a failure of our own access.
	SourceIncomplete struct{ Reason string }
)

func (EmptyFolder) cause()      {}
func (LinkAsText) cause()       {}
func (LFSPointer) cause()       {}
func (Packed) cause()           {}
func (Misnamed) cause()         {}
func (SourceIsSkill) cause()    {}
func (BesideOwnFile) cause()    {}
func (Loose) cause()            {}
func (SkippedFolder) cause()    {}
func (TooDeep) cause()          {}
func (Nested) cause()           {}
func (BrokenLink) cause()       {}
func (SourceUnlisted) cause()   {}
func (SourceMissing) cause()    {}
func (LoopingChild) cause()     {}
func (SourceIncomplete) cause() {}
