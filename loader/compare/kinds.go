package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/inventory"
)

// Kind is one way in which a skill can change.
type Kind string

// The kinds of change, in the order that they are reported.
const (
	// Capability is a tool, hook, command, script, binary, host, link or hidden character that a skill gains.
	Capability Kind = "capability-added"
	// Setup is a change that is about no one skill, such as a profile that is gone.
	Setup Kind = "setup-changed"
	// PluginRelease is a plugin that is new, gone, or of another version.
	PluginRelease Kind = "plugin-changed"
	// VersionUnchanged is a plugin whose shipped files changed while its declared version did not.
	VersionUnchanged Kind = "version-unchanged"
	Added            Kind = "added"
	Removed          Kind = "removed"
	NewlyDropped     Kind = "newly-dropped"
	Winner           Kind = "winner-changed"
	Description      Kind = "description-changed"
	// Fields are the licence, compatibility and tools, which the prompt shows too.
	Fields Kind = "fields-changed"
	// Instructions changed in the file, while its entry in the prompt did not.
	Instructions Kind = "instructions-changed"
	// Key is any other entry of the frontmatter.
	Key         Kind = "key-changed"
	FileAdded   Kind = "file-added"
	FileRemoved Kind = "file-removed"
	FileEdited  Kind = "file-edited"
	Mode        Kind = "mode-changed"
	// Rival is a new skill that comes close to one that was there.
	Rival Kind = "rival-added"
	// Visibility is a skill of which the model sees more or less than it did. To Lists, one that leaves the prompt or
	// enters it is removed or added.
	Visibility Kind = "visibility-changed"
	// Inactive is a change in a copy that the model is not offered.
	Inactive Kind = "inactive-copy-changed"
)

var kindOrder = []Kind{
	Capability, Setup, VersionUnchanged, PluginRelease, Added, Removed, NewlyDropped, Winner, Rival, Description,
	Fields, Key,
	Instructions,
	FileAdded, FileRemoved, FileEdited, Mode, Visibility, Inactive,
}

// Change is one difference in one skill. Before and After are places or values, as the kind implies.
type Change struct {
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
	// File and Line are within the skill's folder, and Fact is the kind of a Capability.
	File string         `json:"file,omitempty"`
	Line int            `json:"line,omitempty"`
	Fact inventory.Kind `json:"capability,omitempty"`
	// Part says what that file is to a reviewer. OfPlugin is true where Name and Path are a plugin's.
	Part     inventory.Part `json:"part,omitempty"`
	OfPlugin bool           `json:"plugin,omitempty"`
	// Lines are the hunks of a unified diff. Cause is a remark on the change.
	Lines string `json:"lines,omitempty"`
	Cause string `json:"cause,omitempty"`
	// Profiles are those that it holds for, where several were compared.
	Profiles []string `json:"profiles,omitempty"`
	// From and To are set for Winner and Removed: the labels of the source that gave the skill, and of the one that
	// gives its name now. To is empty if none does.
	From string `json:"-"`
	To   string `json:"-"`
	// Within is the plugin that the change lies in, or the zero value.
	Within Release `json:"-"`
}

// Release is a plugin on the two sides of a comparison.
type Release struct {
	Name, Path string
	// Before and After are its declared versions.
	Before, After string
	IsNew, IsGone bool
}

// Sort puts what runs unasked first, and orders the rest by kind, then by name.
func Sort(changes []Change) {
	facts := inventory.Kinds()
	slices.SortStableFunc(changes, func(a, b Change) int {
		if first := a.Part == inventory.RunsUnasked; first != (b.Part == inventory.RunsUnasked) {
			if first {
				return -1
			}
			return 1
		}
		if a.Kind != b.Kind {
			return slices.Index(kindOrder, a.Kind) - slices.Index(kindOrder, b.Kind)
		}
		return cmp.Or(slices.Index(facts, a.Fact)-slices.Index(facts, b.Fact),
			strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path), strings.Compare(a.File, b.File))
	})
}
