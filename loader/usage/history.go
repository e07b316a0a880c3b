package usage

import (
	"cmp"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
	"unique"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

// History is what one agent's logs say of a project. It must not be modified.
type History struct {
	Agent loader.Agent
	Scope Scope
	// Conversations counts one once, with its forks and sub-agents. From and To span them.
	Conversations int
	From, To      time.Time
	// Unread has a reason for each log that was not read whole, and UnreadElsewhere counts those of other projects.
	Unread          []string
	UnreadElsewhere int
	// Unproven are the releases whose logs may record a use in a way that we do not know: they are not verified, and
	// no use at all was seen in them.
	Unproven []string
	// WithoutListing counts the answered conversations in which no listing was found.
	WithoutListing int
	// Last is nil if no listing was logged.
	Last *Sent
	// KeptDays is how long the agent keeps a log, where that is less than the period; or 0.
	KeptDays int
	// IsMadeUp marks the history of a demonstration.
	IsMadeUp bool

	// OtherFolders are the working folders of the conversations in other projects.
	OtherFolders []string

	listed map[string]*Listings
	// uses has those from before the period too.
	uses []placedUse
	// joined has each name of the last listing, with the time at which it joined. That is zero for a name that every
	// listing had.
	joined map[string]time.Time
	// named and matched have the folders of Log.Named and Log.Matched.
	named, matched map[placedName]bool
	pluginParts    map[string]PluginUse
}

// placedName is a name in this project, or in another.
type placedName struct {
	name   string
	isHere bool
}

// Sent is the listing that an agent sent at the start of a conversation.
type Sent struct {
	Entries             []loader.ListedEntry
	Time                time.Time
	Dir, Release, Model string
	// Window is the model's context window, or 0 if it is not logged.
	Window int
	// Characters is the size of the whole listing.
	Characters int
	// IsFollowedByUse is true if a skill was used in that conversation, later.
	IsFollowedByUse bool
	// MayBeStale is true if there is a later conversation whose listing could not be read.
	MayBeStale bool
}

// Listings counts the conversations in which the model was shown a skill.
type Listings struct {
	Listed, Described int
	// Sure counts those that would show a use: the model answered, and the shape of the log is proven.
	Sure int
}

type placedUse struct {
	Use
	isHere bool
}

// readLog is a log whose listings have been cut down to their names.
type readLog struct {
	*Log
	isHere   bool
	listings []*[]listedName
}

type listedName struct {
	name        unique.Handle[string]
	isDescribed bool
}

// gatherer takes in logs from several goroutines.
type gatherer struct {
	scope    Scope
	interest logs.Interest
	home     string

	mutex   sync.Mutex
	history *History
	logs    []readLog
	// names has each listing once, by its hash, since most conversations have the same one.
	names  map[uint64]*[]listedName
	recent []textNames
	last   Listing
	// whole has the main agent's whole listings in this project.
	whole []datedNames
	alone map[soleListing]int
}

type datedNames struct {
	at    time.Time
	names *[]listedName
}

var seed = maphash.MakeSeed()

func newGatherer(agent loader.Agent, home string, scope Scope) *gatherer {
	return &gatherer{
		scope: scope, interest: scope.interest(), home: home, names: map[uint64]*[]listedName{},
		alone: map[soleListing]int{},
		history: &History{
			Agent: agent, Scope: scope, listed: map[string]*Listings{},
			named: map[placedName]bool{}, matched: map[placedName]bool{}, pluginParts: map[string]PluginUse{},
		},
	}
}

// hasLastBy reports whether only the last listing is wanted, and one has been found that is newer than the given time.
// A log that last changed at that time then need not be read.
func (g *gatherer) hasLastBy(changed time.Time) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.scope.LastOnly && g.last.Time.After(changed)
}

func (g *gatherer) add(log *Log, isHere bool) {
	if log.IsEmpty || !isHere && !g.scope.Elsewhere {
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.history.addTraces(log, isHere)
	read := readLog{Log: log, isHere: isHere}
	if !log.End.IsZero() && log.End.Before(g.scope.Since) {
		g.addUses(-1, []readLog{read}, map[useKey]bool{})
		g.history.addUnread(read)
		return
	}
	for _, listing := range log.Listings {
		if !isHere {
			break
		}
		names := g.namesIn(listing.Text)
		if len(*names) == 0 {
			log.Fail(logs.UnknownShape)
			continue
		}
		read.listings = append(read.listings, names)
		if listing.IsPart {
			continue
		}
		g.whole = append(g.whole, datedNames{listing.Time, names})
		if listing.Time.After(g.last.Time) {
			g.last, g.history.Last = listing, &Sent{
				Time: listing.Time, Dir: log.Dir, Release: listing.Release, Model: cmp.Or(listing.Model, log.Model),
				Window:          listing.Window,
				IsFollowedByUse: slices.ContainsFunc(log.Uses, func(u Use) bool { return u.Time.After(listing.Time) }),
			}
		}
	}
	log.Listings = nil
	g.logs = append(g.logs, read)
}

// addTraces takes over what a log has short of uses. How often and when does not matter.
func (h *History) addTraces(log *Log, isHere bool) {
	for _, folder := range log.Named {
		h.named[placedName{folder, isHere}] = true
	}
	for _, folder := range log.Matched {
		h.matched[placedName{folder, isHere}] = true
	}
	for _, part := range log.PluginSubagents {
		h.pluginParts[part] = SubagentCalled
	}
	for _, part := range log.PluginServers {
		h.pluginParts[part] = ServerCalled
	}
	log.Named, log.Matched, log.PluginServers, log.PluginSubagents = nil, nil, nil, nil
	if !isHere && log.Dir != "" && !slices.Contains(h.OtherFolders, log.Dir) {
		h.OtherFolders = append(h.OtherFolders, log.Dir)
	}
}

func (h *History) addUnread(log readLog) {
	if log.Unread != "" && log.isHere {
		h.Unread = append(h.Unread, log.Unread)
	} else if log.Unread != "" {
		h.UnreadElsewhere++
	}
}

// joinTimes returns the time at which each name in the latest listing was added. Going back through the listings, that
// is the time of the one after the first that lacks the name. It is zero if every listing has the name.
func (g *gatherer) joinTimes() map[string]time.Time {
	slices.SortFunc(g.whole, func(a, b datedNames) int { return b.at.Compare(a.at) })
	joined, isCompared := map[string]time.Time{}, map[*[]listedName]bool{}
	for i, listing := range g.whole {
		if isCompared[listing.names] {
			continue
		}
		isCompared[listing.names] = true
		has := make(map[string]bool, len(*listing.names))
		for _, listed := range *listing.names {
			has[listed.name.Value()] = true
			if i == 0 {
				joined[listed.name.Value()] = time.Time{}
			}
		}
		for name, at := range joined {
			if at.IsZero() && !has[name] {
				joined[name] = g.whole[i-1].at
			}
		}
	}
	return joined
}

func (g *gatherer) namesIn(text string) *[]listedName {
	// A reader hands over one listing again and again, and to compare that with itself takes no time.
	if at := slices.IndexFunc(g.recent, func(r textNames) bool { return r.text == text }); at >= 0 {
		return g.recent[at].names
	}
	key := maphash.String(seed, text)
	if g.names[key] == nil {
		var names []listedName
		for _, entry := range g.history.Agent.Layout.Entries(text) {
			names = append(names, listedName{unique.Make(entry.Name), entry.IsDescribed})
		}
		g.names[key] = &names
	}
	const mostRecent = 8
	g.recent = slices.Insert(g.recent[:min(len(g.recent), mostRecent)], 0, textNames{text, g.names[key]})
	return g.names[key]
}

type textNames struct {
	text  string
	names *[]listedName
}

func (g *gatherer) finish() *History {
	h := g.history
	h.joined = g.joinTimes()
	if library := g.scope.Library; library != nil {
		kept := library.Library().Plan.KeepsLogsDays
		if g.scope.Since.Before(g.scope.Now.AddDate(0, 0, -kept)) {
			h.KeptDays = kept
		}
	}
	if h.Last != nil {
		h.Last.Entries, h.Last.Characters = h.Agent.Layout.Entries(g.last.Text), utf8.RuneCountInString(g.last.Text)
		h.Last.MayBeStale = slices.ContainsFunc(g.logs, func(log readLog) bool {
			isNew := log.IsAnswered && log.Parent == "" && !log.IsSubagent && log.Start.After(h.Last.Time)
			return log.isHere && log.listings == nil && (isNew || log.Unread != "" && log.End.After(h.Last.Time))
		})
	}
	// The original comes before a fork, which may give its copies a later time.
	slices.SortStableFunc(g.logs, func(a, b readLog) int {
		return cmp.Or(a.Start.Compare(b.Start),
			cmp.Compare(a.ID, b.ID))
	})
	conversations, isProven := g.conversations(), g.provenReleases()
	seen := map[useKey]bool{}
	for i, parts := range conversations {
		g.addUses(i, parts, seen)
		g.addConversation(parts, isProven)
	}
	for alone, conversations := range g.alone {
		h.addListings([]*[]listedName{alone.names}, alone.isSure, conversations)
	}
	return h
}

// conversations puts each log with the one that it was forked from, or is a sub-agent of.
func (g *gatherer) conversations() (all [][]readLog) {
	byID, places := map[string]readLog{}, map[string]int{}
	for _, log := range g.logs {
		byID[log.ID] = log
	}
	for i, log := range g.logs {
		first := log
		for steps := 0; first.Parent != "" && byID[first.Parent].Log != nil && steps < len(g.logs); steps++ {
			first = byID[first.Parent]
		}
		key := cmp.Or(first.Parent, first.Opening, first.ID, strconv.Itoa(i))
		if _, isKnown := places[key]; !isKnown {
			places[key], all = len(all), append(all, nil)
		}
		all[places[key]] = append(all[places[key]], log)
	}
	return all
}

func (g *gatherer) provenReleases() map[string]bool {
	isProven := map[string]bool{}
	for _, log := range g.logs {
		if _, isKnown := isProven[log.Release]; !isKnown {
			agent, err := loader.ParseAgent(g.history.Agent.Name + "@" + log.Release)
			isProven[log.Release] = err == nil && agent.Trust == loader.Verified
		}
		if slices.ContainsFunc(log.Uses, func(u Use) bool { return !u.ByUser }) {
			isProven[log.Release] = true
		}
	}
	return isProven
}

// useKey tells a repeated use by its id, within one conversation or at one time.
type useKey struct {
	id           string
	conversation int
	time         int64
}

func (g *gatherer) addUses(conversation int, parts []readLog, seen map[useKey]bool) {
	for _, log := range parts {
		for _, use := range log.Uses {
			id := cmp.Or(use.ID, strconv.FormatInt(use.Time.UnixNano(), 10)) + " " + use.Name
			within, atOnce := useKey{id: id, conversation: conversation}, useKey{id, -1, use.Time.UnixNano()}
			if rest, ok := strings.CutPrefix(use.Path, "~/"); ok {
				use.Path = filepath.Join(g.home, rest)
			}
			if !seen[within] && !seen[atOnce] {
				g.history.uses = append(g.history.uses, placedUse{use, log.isHere})
			}
			seen[within], seen[atOnce] = true, true
		}
	}
}

func (g *gatherer) addConversation(parts []readLog, isProven map[string]bool) {
	h, isSure, isHere := g.history, false, false
	var listings []*[]listedName
	for _, log := range parts {
		h.addUnread(log)
		if !log.isHere || log.Dir == "" || log.Start.IsZero() {
			continue
		}
		isHere, isSure = true, isSure || log.IsAnswered && isProven[log.Release]
		if !isProven[log.Release] && log.Release != "" && !slices.Contains(h.Unproven, log.Release) {
			h.Unproven = append(h.Unproven, log.Release)
		}
		if h.From.IsZero() || log.Start.Before(h.From) {
			h.From = log.Start
		}
		if log.End.After(h.To) {
			h.To = log.End
		}
		for _, names := range log.listings {
			if !slices.Contains(listings, names) {
				listings = append(listings, names)
			}
		}
	}
	if isHere {
		h.Conversations++
		g.countListings(listings, isSure)
	}
	if isHere && listings == nil && slices.ContainsFunc(parts, func(log readLog) bool { return log.IsAnswered }) {
		h.WithoutListing++
	}
}

// soleListing is the only one of a conversation, as most have. Those are counted together, at the end.
type soleListing struct {
	names  *[]listedName
	isSure bool
}

func (g *gatherer) countListings(listings []*[]listedName, isSure bool) {
	if len(listings) == 1 {
		g.alone[soleListing{listings[0], isSure}]++
	} else {
		g.history.addListings(listings, isSure, 1)
	}
}

// addListings counts each name once for each of so many conversations, which all have these listings.
func (h *History) addListings(listings []*[]listedName, isSure bool, conversations int) {
	described := map[unique.Handle[string]]bool{}
	for _, names := range listings {
		for _, n := range *names {
			described[n.name] = described[n.name] || n.isDescribed
		}
	}
	for name, isDescribed := range described {
		counts := h.listed[name.Value()]
		if counts == nil {
			counts = &Listings{}
			h.listed[name.Value()] = counts
		}
		counts.Listed += conversations
		if isDescribed {
			counts.Described += conversations
		}
		if isSure {
			counts.Sure += conversations
		}
	}
}
