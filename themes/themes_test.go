package themes

import (
	"image/color"
	"math"
	"testing"

	"charm.land/lipgloss/v2"
)

// luminance is as WCAG 2 defines it.
func luminance(c color.Color) (sum float64) {
	r, g, b, _ := c.RGBA()
	for i, channel := range []uint32{r, g, b} {
		linear := float64(channel) / 0xffff / 12.92
		if value := float64(channel) / 0xffff; value > 0.04045 {
			linear = math.Pow((value+0.055)/1.055, 2.4)
		}
		sum += []float64{0.2126, 0.7152, 0.0722}[i] * linear
	}
	return sum
}

func TestEveryTextColourIsLegible(t *testing.T) {
	for _, p := range palettes[:len(palettes)-1] {
		for _, text := range []string{p.text, p.muted, p.accent, p.second, p.code, p.good, p.warning, p.bad, p.note} {
			for background, least := range map[string]float64{p.background: 4.5, p.selection: 3} {
				a, b := luminance(lipgloss.Color(text))+0.05, luminance(lipgloss.Color(background))+0.05
				if contrast := max(a/b, b/a); contrast < least {
					t.Errorf("%s: %s on %s has a contrast of %.1f", p.name, text, background, contrast)
				}
			}
		}
	}
}

func TestAnyValueOfNoColorCounts(t *testing.T) {
	for value, want := range map[string]string{"": "light", "0": "none", "please": "none"} {
		if got := Auto(false, func(string) string { return value }).Name; got != want {
			t.Errorf("NO_COLOR=%q gives %s", value, got)
		}
	}
}
