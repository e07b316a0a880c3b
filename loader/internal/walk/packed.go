package walk

import (
	"archive/zip"
	"bytes"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

func isArchive(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".zip" || extension == ".skill"
}

// notePacked reports an archive in the source that holds a skill. It stays quiet if the skill's folder is there too,
// because the archive was then probably made from that folder.
func (v *Visitor) notePacked(at place) {
	// The agent does not open it, so one that we cannot read leaves the source complete.
	data, _ := storage.ReadFile(v.ctx, v.walk.Store, at.shown, storage.MaxFileBytes)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return
	}
	for _, file := range archive.File {
		packed := fault.Packed{Folder: path.Dir(file.Name)}
		if path.Base(file.Name) != SkillFile || strings.Contains(packed.Folder, "/") || packed.Folder == ".." {
			continue
		}
		if packed.Folder == "." {
			packed = fault.Packed{Folder: strings.TrimSuffix(at.relative, path.Ext(at.relative)), IsBare: true}
		}
		if _, err := v.walk.Store.List(v.ctx, storage.Join(v.walk.top.shown, packed.Folder)); err != nil {
			packed.Host = v.walk.Store.Locate(at.shown).Host
			v.Gaps = append(v.Gaps, Gap{at.shown, packed})
		}
		return
	}
}
