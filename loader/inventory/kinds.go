package inventory

import (
	"bytes"
	"cmp"
	"net/http"
	"path"
	"regexp"
	"strings"
)

var languages = map[string]string{
	".py": "Python", ".sh": "shell", ".bash": "shell", ".zsh": "shell", ".fish": "shell", ".js": "JavaScript",
	".mjs": "JavaScript", ".cjs": "JavaScript", ".jsx": "JavaScript", ".ts": "TypeScript", ".mts": "TypeScript",
	".cts": "TypeScript", ".tsx": "TypeScript", ".rb": "Ruby", ".pl": "Perl", ".php": "PHP", ".ps1": "PowerShell",
	".psm1": "PowerShell", ".bat": "batch", ".cmd": "batch", ".vbs": "VBScript", ".go": "Go", ".rs": "Rust",
	".java": "Java", ".kt": "Kotlin", ".kts": "Kotlin", ".cs": "C#", ".csx": "C#", ".c": "C", ".cpp": "C++",
	".swift": "Swift", ".lua": "Lua", ".r": "R", ".jl": "Julia", ".applescript": "AppleScript", ".awk": "awk",
	".ipynb": "notebook", "makefile": "make", "dockerfile": "Dockerfile", "justfile": "just",
}

var interpreters = map[string]string{
	"python": "Python", "uv": "Python", "sh": "shell", "bash": "shell", "zsh": "shell", "node": "JavaScript",
	"ruby": "Ruby", "perl": "Perl", "pwsh": "PowerShell",
}

var shebang = regexp.MustCompile(`^#!\s*(?:\S*/)?(?:env\s+(?:-\S+\s+)*)?([A-Za-z]+)`)

// Describe says what a file is, from its name and its first bytes: a Script with its language, a Binary with its type,
// or else no kind.
func Describe(name string, head []byte, executable bool) (kind Kind, detail string) {
	head = head[:min(len(head), 8000)]
	base := strings.ToLower(path.Base(name))
	language := cmp.Or(languages[path.Ext(base)], languages[base])
	switch match := shebang.FindSubmatch(head); {
	case match != nil:
		return Script, cmp.Or(interpreters[string(match[1])], string(match[1]))
	case language != "":
		return Script, language
	case isBinary(head):
		return Binary, binaryType(head)
	case executable && path.Ext(base) == "":
		return Script, "marked executable"
	}
	return "", ""
}

func isBinary(data []byte) bool {
	isUTF16 := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
	return !isUTF16 && bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 || bytes.HasPrefix(data, []byte("%PDF-"))
}

func binaryType(head []byte) string {
	for magic, name := range map[string]string{
		"\x7fELF": "ELF program", "MZ": "Windows program", "\xcf\xfa\xed\xfe": "Mach-O program",
		"\xca\xfe\xba\xbe": "Mach-O program or Java class",
	} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return name
		}
	}
	return http.DetectContentType(head)
}
