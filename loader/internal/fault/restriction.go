package fault

import "slices"

// Outcome is what an agent does with one copy of a skill.
type Outcome string

const (
	// Listed entries have all that the agent ever lists of a skill.
	Listed Outcome = "listed"
	// Shortened entries lose a part of their description, as to the budget, and NameOnly ones have none.
	Shortened Outcome = "shortened"
	NameOnly  Outcome = "name-only"
	// Later skills are listed only once something has happened, such as work on a certain file.
	Later Outcome = "later"
	// Hidden skills load, and are not listed.
	Hidden Outcome = "hidden"
	// Overridden copies are valid, but another of the name wins.
	Overridden Outcome = "shadowed"
	// Rejected files are opened and dropped, and NotFound ones lie where the agent does not look.
	Rejected Outcome = "dropped"
	NotFound Outcome = "not-found"
)

// IsWorseThan goes by the order in which the outcomes are declared.
func (o Outcome) IsWorseThan(other Outcome) bool {
	order := []Outcome{Listed, Shortened, NameOnly, Later, Hidden, Overridden, Rejected, NotFound}
	return slices.Index(order, o) > slices.Index(order, other)
}

// IsInPrompt reports whether the model sees at least the skill's name from the start.
func (o Outcome) IsInPrompt() bool { return o == Listed || o == Shortened || o == NameOnly }

// IsKeptBack reports whether a copy loads and wins, and is not in the prompt all the same.
func (o Outcome) IsKeptBack() bool { return o == Later || o == Hidden }

// Restriction says why the model gets less than the whole entry of a valid skill.
type Restriction struct {
	Outcome Outcome
	// Path and Line are those of the key or setting. Without a Path it is the skill's own file.
	Path string
	Line int
	// Placeless marks a cause that is in no file, such as a variable or a default.
	Placeless bool
	// Message is a clause that names the cause, such as `disable-model-invocation is true`.
	Message, Fix string
	// Patterns has, one on each line, those of the files that a Later skill waits for.
	Patterns string
	// Unread marks a skill in a source that the agent does not open, which so overrides no other.
	Unread bool
	// IsForUser marks a skill that the user can still call, until it is switched off.
	IsForUser bool
	// OfPlugin marks the switch of a whole plugin.
	OfPlugin bool
	// MainOnly marks a setting that the agent's sub-agents do not inherit.
	MainOnly bool
	// OverBudget marks a cut by the budget, which one finding reports for all skills.
	OverBudget bool
	// ByDefault marks what the agent does to every skill unless it is told otherwise, which is no finding.
	ByDefault bool
}

// KeepsBack reports whether the skill is kept out of the first listing. A nil Restriction is none.
func (r *Restriction) KeepsBack() bool { return r != nil && r.Outcome.IsKeptBack() }

// IsSwitch reports whether someone chose to keep the skill, or its description, from the model.
func (r *Restriction) IsSwitch() bool { return r.Outcome != Later && !r.OverBudget && !r.ByDefault }
