package walk

import "github.com/skillscope/skillscope/loader/internal/storage"

// FolderFile is a file that bears on the skills in and below its folder.
type FolderFile struct {
	// Path is the file's, and Folder is its folder's from the source: "" for the source itself.
	Path, Folder string
	Data         []byte
}

// filesOfSource reads them once for each visitor.
func (v *Visitor) filesOfSource() []FolderFile {
	if v.sourceFiles == nil {
		v.sourceFiles = new(v.filesOf(v.walk.top))
	}
	return *v.sourceFiles
}

func (v *Visitor) filesOf(dir place) (files []FolderFile) {
	for _, name := range v.walk.Search.FolderFiles {
		path := storage.Join(dir.shown, name)
		data, err := storage.ReadFile(v.ctx, v.walk.Store, path, maxLooseFileBytes)
		if !v.failed(err) && err == nil {
			files = append(files, FolderFile{Path: path, Folder: dir.relative, Data: data})
		}
	}
	return files
}
