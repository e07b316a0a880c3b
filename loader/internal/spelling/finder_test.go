package spelling

import (
	"fmt"
	"testing"
)

func TestNamesAreFoundAsWholeWords(t *testing.T) {
	finder := NewNameFinder([]string{"pdf", "pdf-tools", "kit:pdf", "My Skill", "翻译", ""})
	for text, want := range map[string]string{
		"Use PDF.": "4 pdf;", "pdfs my-pdf pdf_2": "", "/pdf-tools/x": "1 pdf-tools;", "kit:pdf": "0 kit:pdf;4 pdf;",
		"my skill, my skills": "0 My Skill;", "请用pdf翻译它": "6 pdf;9 翻译;", "\xffpdf": "1 pdf;", "": "",
	} {
		got := ""
		for at, name := range finder.In(text) {
			got += fmt.Sprint(at, " ", name, ";")
		}
		if got != want {
			t.Errorf("in %q it finds %q, not %q", text, got, want)
		}
	}
}
