package project

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// Misplaced says why the agent does not come across a skill's file on this machine, and what would make it. That
// depends on whether the agent takes a list of sources, and on what its backend can reach.
func (s *Setup) Misplaced(file, ownName string) Stray {
	dir, isLoose := hostpath.Dir(file), !strings.EqualFold(path.Base(file), "SKILL.md")
	stray := Stray{Name: path.Base(dir), Path: file, Cause: "no source reaches it"}
	if isLoose {
		stray.Name = strings.TrimSuffix(path.Base(file), ".md")
	} else if dir == hostpath.Real(s.folderFor(dir)) { // the file lies right in the folder of skills
		isLoose, stray.Name = true, cmp.Or(strings.Trim(path.Base(ownName), "./"), "my-skill")
	}
	var instead string
	if s.FixedOrder && isLoose && dir == hostpath.Real(s.folderFor(dir)) {
		stray.Cause = s.Library.Agent.Title + " takes only a folder with a SKILL.md for a skill"
	} else if s.FixedOrder {
		stray.Cause, instead = s.whyUnread(dir)
	} else if s.Settings.Profile != "" {
		stray.Cause = "no source of the profile " + s.Settings.Profile + " reaches it"
	}
	if owner := s.otherOwner(file); owner != "" {
		stray.Cause += ": that folder belongs to " + owner + ", whose rules skillscope does not know"
	}
	switch plugin, target := s.downloadedPlugin(dir), hostpath.Join(s.folderFor(dir), stray.Name); {
	case plugin != "":
		stray.Cause = "it belongs to the plugin " + plugin + ", which is downloaded but not installed and enabled"
		stray.Fix = "Install the plugin:\n" + s.Library.Agent.Sharing.Install + " " + s.Machine.Shell().Word(plugin)
	case isLoose && s.folderFor(dir) != "":
		stray.Fix = "Move it into a folder of its own, where the agent looks:\n" +
			s.Machine.Shell().Move(file, target+"/SKILL.md")
	case isLoose: // no source is on disk, and no backend could serve it as a skill until it has a folder
		stray.Fix = "First move it into a folder of its own:\n" +
			s.Machine.Shell().Move(file, path.Join(dir, stray.Name, "SKILL.md"))
	case s.FixedOrder:
		stray.Fix = s.howToLink(dir, target, instead)
	default:
		stray.Fix = s.howToReach(hostpath.Dir(dir), stray.Name)
	}
	if !isLoose && path.Base(file) != "SKILL.md" {
		stray.Cause += ", and its file must be named SKILL.md"
	}
	return stray
}

// packed is Misplaced for a skill that is still in its archive.
func (s *Setup) packed(file string) Stray {
	return Stray{
		Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), Path: file,
		Cause: "it is an archive, which no agent opens",
		Fix:   "Unpack it:\n" + s.Machine.Shell().Unzip(file, cmp.Or(s.folderFor(file), hostpath.Dir(file))),
	}
}

// folderFor is the folder on disk that a skill should go into: the user's own for a skill outside the project or an
// agent that reads no project's folder, and otherwise the project's. It is "" if no source is on disk.
func (s *Setup) folderFor(dir string) string {
	own := s.Library.Agent.Sharing.Folder
	isProjects := hostpath.Within(dir, s.Root()) || s.isAbove(dir) || s.otherCheckout(dir) != ""
	isPersonal := own == "" || !isProjects || s.Root() == hostpath.Real(s.Machine.Home)
	for _, source := range slices.Backward(s.Library.Sources) {
		if !s.FixedOrder || isPersonal && source.Scope() == "user" {
			return filepath.ToSlash(s.HostPath(source.Path))
		}
	}
	if own == "" {
		return ""
	}
	return hostpath.Join(s.Root(), own)
}

// howToLink takes the start of a sentence on another way out, or "".
func (s *Setup) howToLink(dir, target, instead string) string {
	if target == dir {
		return cmp.Or(instead, "Mend what keeps the agent from that folder") + ", or start the agent in " +
			s.Machine.Abbreviate(s.Root()) + "."
	}
	if hostpath.Within(target, dir) { // the project is itself the skill
		return "Move the skill's files into this folder:\n" + target
	}
	to := dir
	if hostpath.Within(dir, s.Root()) && s.Library.Agent.Sharing.Folder != "" {
		to, _ = filepath.Rel(hostpath.RealOnceMade(hostpath.Dir(target)), dir) // both are absolute
	}
	shell := s.Machine.Shell()
	folder := s.Machine.Abbreviate(hostpath.Dir(target))
	if below, isWithin := hostpath.Relative(hostpath.Dir(target), s.Root()); isWithin && s.Root() != s.Machine.Home {
		folder = below
	}
	advice := "Move it into " + folder + ", or link to it from there:\n"
	if instead != "" {
		advice = instead + ", or link to the skill from " + folder + ":\n"
	}
	// Given a folder that exists, ln would make the link inside it.
	if s.Machine.Has(target) {
		return "The agent has another skill of this name in " + folder + ". Rename one of the two, or replace that one."
	}
	return advice + shell.InFolder(hostpath.Dir(target), shell.Link(target, filepath.ToSlash(to), dir))
}

// howToReach says how to get a skill to an agent that is given its sources. The holder is the folder on disk that
// contains the skill's folder.
func (s *Setup) howToReach(holder, name string) string {
	root, source := s.locate("."), "/skills/"
	if count := len(s.Library.Sources); count > 0 {
		source = s.Library.Sources[count-1].Path
	}
	switch spec := s.Settings.Root.Spec; {
	case s.canReach(holder):
		return "Add this source, for the agent and here:\n" + s.asSource(holder)
	case strings.HasPrefix(spec, "git"):
		return "Commit it, below a source, to the revision that is read: " + config.Redact(spec)
	case root.Remote:
		return "Upload its folder to the bucket, as:\n" + path.Join(source, name) + "/"
	case root.Host == "":
		return "The backend holds only the files that it is given. Upload the skill to " + path.Join(source, name) +
			"/ when you invoke the agent, or mount its folder, with a CompositeBackend and here:\n--mount " +
			s.Machine.Shell().Word(strings.TrimSuffix(source, "/")+"/="+holder)
	}
	into := hostpath.RealOnceMade(cmp.Or(s.HostPath(source), root.Host))
	if !hostpath.Within(into, hostpath.Real(root.Host)) || into == holder {
		return "It lies outside the backend's root. Choose a root that holds it, or mount its folder and give the " +
			"mount as the source:\n--mount " + s.Machine.Shell().Word("/skills/="+holder) + " /skills/"
	}
	return "It lies outside the backend's root. Copy it into a source:\n" +
		s.Machine.Shell().Copy(holder+"/"+name, into+"/")
}

// canReach reports whether a folder on disk could be a source.
func (s *Setup) canReach(dir string) bool {
	root := s.locate(".")
	isCommit := strings.HasPrefix(s.Settings.Root.Spec, "git")
	return !isCommit && (root.RealPaths || root.Host != "" && hostpath.Within(dir, hostpath.Real(root.Host)))
}

// downloadedPlugin is the NAME@MARKETPLACE of the plugin that holds a folder, if that lies in a marketplace which the
// agent has fetched; or "".
func (s *Setup) downloadedPlugin(dir string) string {
	agent := s.Library.Agent
	isItsOwn := func(home string) bool {
		return hostpath.Within(dir, hostpath.Real(filepath.Join(s.Machine.Home, home)))
	}
	isMoved := hostpath.Within(dir, hostpath.Real(s.Machine.Getenv(agent.Signs.Variable)))
	if agent.Sharing.Install == "" || !isMoved && !slices.ContainsFunc(agent.Signs.Home, isItsOwn) {
		return ""
	}
	for _, above := range hostpath.Upward(dir, s.Machine.Home) {
		if id := inventory.OfferedAs(context.Background(), s.Machine.Files(), filepath.ToSlash(above), dir); id != "" {
			return id
		}
	}
	return ""
}

// Stray is a skill on this machine that the agent does not come across.
type Stray struct {
	// Path is its file. Cause completes "…, but".
	Name, Path, Cause, Fix string
	// IsInGit marks one that is not on disk. Path is then where git has it.
	IsInGit bool
}
