// Package shell writes the commands that skillscope prints for the user to run. It runs none of them.
package shell

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// Shell is a language of commands.
type Shell int

const (
	// POSIX is that of sh, bash and zsh.
	POSIX Shell = iota
	// PowerShell keeps to what Windows PowerShell 5.1 has, which lacks &&.
	PowerShell
)

// For returns the usual shell of a system, as runtime.GOOS names it.
func For(system string) Shell {
	if system == "windows" {
		return PowerShell
	}
	return POSIX
}

// Local returns the usual shell of this machine.
func Local() Shell { return For(runtime.GOOS) }

// Word quotes an argument, unless it is plain.
func (s Shell) Word(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=:@+,"
	isPlain := word != "" && strings.Trim(word, plain) == ""
	// PowerShell reads a comma as a list, and a word with one of these starts as a parameter, a variable or a number.
	if isPlain && s == PowerShell {
		isNumber := strings.ContainsAny(strings.TrimPrefix(word+" ", ".")[:1], "0123456789")
		isPlain = !isNumber && !strings.Contains(word, ",") && !strings.ContainsAny(word[:1], "-@+")
	}
	if isPlain {
		return word
	}
	return s.Quoted(word)
}

// PowerShell takes the typographic single quotes for quotes too.
var doubleQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")

// Quoted puts any word in quotes, inside which nothing has a meaning to the shell.
func (s Shell) Quoted(word string) string {
	if s == PowerShell {
		return "'" + doubleQuotes.Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Path is Word for a file. It keeps the command on one line, and the name from being read as an option.
func (s Shell) Path(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return s.Word(strings.ReplaceAll(name, "\n", " "))
}

// SetVariable gives an environment variable a value.
func (s Shell) SetVariable(name, value string) string {
	if s == PowerShell {
		return "$env:" + name + "=" + s.Quoted(value)
	}
	return name + "=" + s.Word(value)
}

// IfPOSIX returns a hint that has no counterpart in PowerShell, or "" there.
func (s Shell) IfPOSIX(hint string) string {
	if s == POSIX {
		return hint
	}
	return ""
}

// InFolder makes a folder if it is missing, and then runs a command that puts something into it.
func (s Shell) InFolder(dir, command string) string {
	if s == PowerShell {
		return "New-Item -ItemType Directory -Force -Path " + s.Path(dir) + " | Out-Null; " + command
	}
	return "mkdir -p " + s.Path(dir) + " && " + command
}

// Move gives a file or folder a new path, with forward slashes, and makes the folder above that.
func (s Shell) Move(from, to string) string {
	if s == PowerShell {
		return s.InFolder(hostpath.Dir(to), "Move-Item -LiteralPath "+s.Path(from)+" -Destination "+s.Path(to))
	}
	return s.InFolder(hostpath.Dir(to), "mv "+s.Path(from)+" "+s.Path(to))
}

// Copy copies a folder into another.
func (s Shell) Copy(dir, into string) string {
	if s == PowerShell {
		return "Copy-Item -Recurse -LiteralPath " + s.Path(dir) + " -Destination " + s.Path(into)
	}
	return "cp -R " + s.Path(dir) + " " + s.Path(into)
}

// Link makes a link to a folder, whose absolute path is dir. A symbolic link holds the given target. PowerShell makes
// a junction, since that needs no administrator, and a junction can hold only the absolute path.
func (s Shell) Link(link, target, dir string) string {
	if s == PowerShell {
		return "New-Item -ItemType Junction -Path " + s.Path(link) + " -Target " +
			s.Path(strings.ReplaceAll(dir, "/", `\`))
	}
	return "ln -s " + s.Path(target) + " " + s.Path(link)
}

// Unzip unpacks a zip archive into a folder.
func (s Shell) Unzip(archive, into string) string {
	switch {
	case s == POSIX:
		return "unzip " + s.Path(archive) + " -d " + s.Path(into)
	case strings.EqualFold(path.Ext(archive), ".zip"):
		return "Expand-Archive -LiteralPath " + s.Path(archive) + " -DestinationPath " + s.Path(into)
	}
	// In 5.1, Expand-Archive refuses any other ending, such as ".skill". The tar that comes with Windows reads zips.
	return s.InFolder(into, "tar -xf "+s.Path(archive)+" -C "+s.Path(into))
}

// Shorten rewrites a command of this package for a user who is in dir, which has forward slashes. Any other text is
// returned as it is.
func (s Shell) Shorten(command, dir string) string {
	programs := []string{"mkdir", "ln", "cp", "unzip"}
	// What is left of a path must not be read as an option, and a link's target does not start from dir.
	unsafe := []string{dir + "/-", "ln -s " + dir, "ln -s '" + dir}
	bare := " "
	if s == PowerShell {
		// A junction's target has backslashes, so it stays whole. With "./", no name is read as a number or variable.
		programs, bare = []string{"New-Item", "Copy-Item", "Expand-Archive"}, " ./"
	}
	program, _, _ := strings.Cut(command, " ")
	isInCommand := func(text string) bool { return strings.Contains(command, text) }
	if len(dir) < 2 || !slices.Contains(programs, program) || slices.ContainsFunc(unsafe, isInCommand) {
		return command
	}
	return strings.NewReplacer(" "+dir+"/", bare, " '"+dir+"/", " '").Replace(command)
}
