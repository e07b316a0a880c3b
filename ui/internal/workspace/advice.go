package workspace

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/config"
	"github.com/skillscope/skillscope/ui/internal/facts"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// Misplaced says why the agent does not come across a skill's file on this machine, and what would make it. That
// depends on whether the agent takes a list of sources, and on what its backend can reach.
func (w *Workspace) Misplaced(file, ownName string) facts.Stray {
	dir, isLoose := path.Dir(file), !strings.EqualFold(path.Base(file), "SKILL.md")
	s := facts.Stray{Name: path.Base(dir), Path: file, Cause: "no source reaches it"}
	if isLoose {
		s.Name = strings.TrimSuffix(path.Base(file), ".md")
	} else if dir == hostpath.Real(w.folderFor(dir)) { // the file lies right in the folder of skills
		isLoose, s.Name = true, cmp.Or(strings.Trim(path.Base(ownName), "./"), "my-skill")
	}
	if w.FixedOrder {
		s.Cause = w.Library.Agent.Title + " does not look there"
	} else if w.Settings.Profile != "" {
		s.Cause = "no source of the profile " + w.Settings.Profile + " reaches it"
	}
	switch plugin, target := w.downloadedPlugin(dir), path.Join(w.folderFor(dir), s.Name); {
	case plugin != "":
		s.Cause = "it belongs to the plugin " + plugin + ", which is downloaded but not installed and enabled"
		s.Fix = "Install the plugin:\n" + w.Library.Agent.Sharing.Install + " " + text.ShellWord(plugin)
	case isLoose && w.folderFor(dir) != "":
		s.Fix = "Move it into a folder of its own, where the agent looks:\nmkdir -p " + text.ShellWord(target) +
			" && mv " +
			text.ShellWord(file) + " " + text.ShellWord(target+"/SKILL.md")
	case w.FixedOrder:
		s.Fix = w.howToLink(dir, target)
	default:
		s.Fix = w.howToReach(path.Dir(dir), s.Name)
	}
	if !isLoose && path.Base(file) != "SKILL.md" {
		s.Cause += ", and its file must be named SKILL.md"
	}
	return s
}

// Packed is Misplaced for a skill that is still in its archive.
func (w *Workspace) Packed(file string) facts.Stray {
	return facts.Stray{
		Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), Path: file,
		Cause: "it is an archive, which no agent opens",
		Fix: "Unpack it:\nunzip " + text.ShellWord(file) + " -d " +
			text.ShellWord(cmp.Or(w.folderFor(file), path.Dir(file))),
	}
}

// folderFor is the folder on disk that a skill should go into: the user's own for a skill outside the project, and
// otherwise the project's. It is "" if no source is on disk.
func (w *Workspace) folderFor(dir string) string {
	own := w.Library.Agent.Sharing.Folder
	isPersonal := !hostpath.Within(dir, w.Root()) || w.Root() == hostpath.Real(w.Machine.Home)
	for _, source := range slices.Backward(w.Library.Sources) {
		if !w.FixedOrder || isPersonal && source.Scope() == "user" {
			return w.HostPath(source.Path)
		}
	}
	if own == "" {
		return ""
	}
	return path.Join(w.Root(), own)
}

func (w *Workspace) howToLink(dir, target string) string {
	if hostpath.Within(target, dir) { // the project is itself the skill
		return "Move the skill's files into this folder:\n" + target
	}
	to := dir
	if hostpath.Within(dir, w.Root()) {
		to, _ = filepath.Rel(hostpath.RealOnceMade(path.Dir(target)), dir) // both are absolute
	}
	return "Move it to where the agent looks, or link to it:\nmkdir -p " + text.ShellWord(path.Dir(target)) +
		" && ln -s " +
		text.ShellWord(filepath.ToSlash(to)) + " " + text.ShellWord(target)
}

// howToReach is for an agent that is given its sources. The holder is the folder on disk that has the skill's.
func (w *Workspace) howToReach(holder, name string) string {
	root, source := w.locate("."), "/skills/"
	if count := len(w.Library.Sources); count > 0 {
		source = w.Library.Sources[count-1].Path
	}
	switch spec := w.Settings.Root.Spec; {
	case w.canReach(holder):
		return "Add this source, for the agent and here:\n" + w.asSource(holder)
	case strings.HasPrefix(spec, "git"):
		return "Commit it, below a source, to the revision that is read: " + config.Redact(spec)
	case root.Remote:
		return "Upload its folder to the bucket, as:\n" + path.Join(source, name) + "/"
	case root.Host == "":
		return "The backend holds only the files that it is given. Upload the skill to " + path.Join(source, name) +
			"/ when you invoke the agent, or mount its folder, with a CompositeBackend and here:\n--mount " +
			text.ShellWord(strings.TrimSuffix(source, "/")+"/="+holder)
	}
	return "It lies outside the backend's root. Copy it into a source:\ncp -R " + text.ShellWord(holder+"/"+name) +
		" " +
		text.ShellWord(cmp.Or(w.HostPath(source), root.Host)+"/")
}

// canReach reports whether a folder on disk could be a source.
func (w *Workspace) canReach(dir string) bool {
	root := w.locate(".")
	isCommit := strings.HasPrefix(w.Settings.Root.Spec, "git")
	return !isCommit && (root.RealPaths || root.Host != "" && hostpath.Within(dir, hostpath.Real(root.Host)))
}

// downloadedPlugin is the NAME@MARKETPLACE of the plugin that holds a folder, if that lies in a marketplace which the
// agent has fetched; or "".
func (w *Workspace) downloadedPlugin(dir string) string {
	agent := w.Library.Agent
	isItsOwn := func(home string) bool {
		return hostpath.Within(dir, hostpath.Real(filepath.Join(w.Machine.Home, home)))
	}
	isMoved := hostpath.Within(dir, hostpath.Real(w.Machine.Getenv(agent.Signs.Variable)))
	if agent.Sharing.Install == "" || !isMoved && !slices.ContainsFunc(agent.Signs.Home, isItsOwn) {
		return ""
	}
	for _, above := range hostpath.Upward(dir, w.Machine.Home) {
		if id := inventory.OfferedAs(context.Background(), w.Machine.Files(), filepath.ToSlash(above), dir); id != "" {
			return id
		}
	}
	return ""
}
