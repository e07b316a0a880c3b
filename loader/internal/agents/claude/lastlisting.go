package claude

import (
	"cmp"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
)

// lastListing is what the agent's last log settles.
type lastListing struct {
	// places has each name's place in it.
	places map[string]int
	// bundled are the agent's own skills there, in order. It is nil if none was recognised.
	bundled []bundledSkill
	// hasFullNames is true if the account's skills had their prefix even where the short name was free.
	// lacksAccount is true if none of them was listed, although they had been downloaded by then.
	hasFullNames, lacksAccount bool
}

func (a *account) readListing(logged *install.LoggedListing) *lastListing {
	if logged == nil {
		return nil
	}
	entries := traits.Layout.Entries(logged.Text)
	last := &lastListing{places: map[string]int{}}
	hasAccount := false
	for i, entry := range entries {
		last.places[entry.Name] = i
		short, isFull := strings.CutPrefix(entry.Name, accountPrefix)
		last.hasFullNames = last.hasFullNames || isFull && !a.taken[strings.ToLower(short)]
		hasAccount = hasAccount || isFull || a.isFromAccount(short)
	}
	last.lacksAccount = !hasAccount && !hasChangedSince(logged.Time, a.syncedFolder)
	own := bundledPart(entries)
	// The order alone cannot tell the first of them from the user's last skill, which may have been deleted since.
	if len(own) > 0 && !hasUsualSize(own[0]) && hasChangedSince(logged.Time, a.ownFolders...) &&
		(len(own) == 1 || slices.ContainsFunc(own, hasUsualSize)) {
		own = bundledPart(own[1:])
	}
	for _, entry := range own {
		if !strings.Contains(entry.Name, ":") && !a.isFromAccount(entry.Name) {
			last.bundled = append(last.bundled, asLogged(entry))
		}
	}
	return last
}

func (a *account) isFromAccount(name string) bool {
	return a.synced[strings.ToLower(name)] && !a.taken[strings.ToLower(name)]
}

// bundledPart is the end of a listing, from the first of the agent's own skills. The user's skills come before those,
// so
// a known name that is out of the known order is a skill of the user's, which has replaced the agent's.
func bundledPart(entries []agent.ListedEntry) []agent.ListedEntry {
	start, next := len(entries), len(bundledSkills)
	for i, entry := range slices.Backward(entries) {
		known := knownPlace(entry.Name)
		if known >= next {
			break
		}
		// An unknown name among the known ones is a new skill of the agent's. Many in a row are the user's.
		const mostUnknown = 3
		if known >= 0 && start < len(entries) && start-i-1 > mostUnknown {
			break
		}
		if known >= 0 {
			start, next = i, known
		}
	}
	return entries[start:]
}

func knownPlace(name string) int {
	return slices.IndexFunc(bundledSkills, func(skill bundledSkill) bool { return skill.name == name })
}

func describedWidth(entry agent.ListedEntry) int {
	return width(entry.Text) - width("- "+entry.Name+": ")
}

func hasUsualSize(entry agent.ListedEntry) bool {
	at := knownPlace(entry.Name)
	return at >= 0 && bundledSkills[at].width == describedWidth(entry)
}

func hasChangedSince(then time.Time, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		info, err := os.Stat(dir)
		return err == nil && info.ModTime().After(then)
	})
}

// asLogged keeps the known size of an entry that the log has without its description.
func asLogged(entry agent.ListedEntry) bundledSkill {
	// A skill that we do not know has about so many characters to a token.
	skill := bundledSkill{name: entry.Name, width: 43, tokens: 10}
	at := knownPlace(entry.Name)
	if at >= 0 {
		skill = bundledSkills[at]
	}
	if logged := describedWidth(entry); logged > 0 {
		skill.width, skill.tokens = logged, skill.tokens*logged/skill.width
	}
	return skill
}

// bundled gives the agent's own skills: those of its last log, or else those of our table.
func (s *settings) bundled() []bundledSkill {
	last := s.account.lastListing()
	if last == nil || last.bundled == nil {
		return slices.DeleteFunc(slices.Clone(bundledSkills), func(skill bundledSkill) bool {
			return skill.needsSignIn && !s.account.isSignedIn()
		})
	}
	skills := slices.Clone(last.bundled)
	// One that a skill of the user's had replaced comes back when that goes.
	for _, skill := range bundledSkills {
		if last.wasReplaced(skill.name) {
			skills = append(skills, skill)
		}
	}
	return skills
}

func (a *account) lastListing() *lastListing {
	if a == nil {
		return nil
	}
	return a.last()
}

// wasReplaced reports whether the log has a skill of the user's under the name of one of the agent's. A nil one has
// none.
func (l *lastListing) wasReplaced(name string) bool {
	if l == nil {
		return false
	}
	_, wasListed := l.places[name]
	return wasListed && !slices.ContainsFunc(l.bundled, func(skill bundledSkill) bool { return skill.name == name })
}

// placeAccount moves the account's skills, which come last, to where the last log has them.
func (l *lastListing) placeAccount(listed []*agent.Candidate, catalog *agent.Catalog) []*agent.Candidate {
	start := slices.IndexFunc(listed, func(c *agent.Candidate) bool {
		return catalog.Sources[c.Source].Scope() == accountScope
	})
	if l == nil || start < 0 {
		return listed
	}
	placeOf := func(c *agent.Candidate) int {
		if at, wasListed := l.places[c.Name]; wasListed {
			return at
		}
		return math.MaxInt
	}
	others, synced := listed[:start], slices.Clone(listed[start:])
	slices.SortStableFunc(synced, func(a, b *agent.Candidate) int { return cmp.Compare(placeOf(a), placeOf(b)) })
	at := slices.IndexFunc(others, func(c *agent.Candidate) bool {
		return placeOf(c) > placeOf(synced[0]) && placeOf(c) != math.MaxInt
	})
	if at < 0 {
		at = len(others)
	}
	return slices.Insert(others, at, synced...)
}
