package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Config is the flags and the configuration files, each read once. It gives the settings of any profile.
type Config struct {
	flags Settings
	// files has the project's file and then the user's, as far as they exist.
	files []Settings
	// isEarlier is true on the other side of a comparison, which may lack a profile of today's.
	isEarlier bool
}

// Read looks for the project's file from the working folder upward, unless it is told to ignore that file.
func Read(options Options, machine host.Machine, ignoresProjectFile bool) (Config, error) {
	flags, err := fromFlags(options, machine)
	if err != nil {
		return Config{}, err
	}
	c := Config{flags: flags, isEarlier: machine.IsEarlier}
	var places []string
	if options.Config != "" {
		places = []string{machine.Absolute(options.Config)}
	} else if !options.Demo && !ignoresProjectFile {
		for _, dir := range hostpath.Upward(machine.Dir) {
			places = append(places, filepath.Join(dir, FileName))
		}
	}
	// A file that the user names is trusted with credentials. What it said at another commit is not.
	isNamed := options.Config != "" && !machine.IsEarlier
	if at := slices.IndexFunc(places, machine.Has); at >= 0 || isNamed {
		places = places[:max(at, 0)+1]
		c.flags.File = places[len(places)-1]
		if err := c.add(machine, c.flags.File, isNamed); err != nil {
			return c, err
		}
	}
	user := cmp.Or(machine.XDG("XDG_CONFIG_HOME"), filepath.Join(machine.Home, ".config"))
	user = filepath.Join(user, "skillscope", "config.yaml")
	c.flags.Consulted = append(places, user)
	if _, err := os.Stat(user); err == nil && filepath.IsAbs(user) && machine.Has(user) {
		if err := c.add(machine, user, true); err != nil {
			return c, err
		}
	}
	return c, checkPaths(options.Paths)
}

func (c *Config) add(machine host.Machine, file string, isTrusted bool) error {
	data, err := machine.ReadFile(file, maxFileBytes)
	if err != nil {
		return err
	}
	settings, err := parseFile(loader.Decode(data), filepath.Dir(file), isTrusted)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	c.files = append(c.files, settings)
	return nil
}

// Settings are those of a profile, or of the first one if there is none of that name. The flags beat the project's
// file, and that beats the user's.
func (c Config) Settings(profile string) Settings {
	s := c.flags
	for i, file := range c.files {
		if file.Profiles != nil && s.Profiles == nil {
			at := file.findProfile(profile)
			s.LacksProfile = at < 0 && c.isEarlier
			if !s.LacksProfile {
				file = file.withProfile(max(at, 0))
			}
			s.Profile, s.Profiles = file.Profile, file.Profiles
		}
		if !s.Typed.Demo { // the demo brings its own library
			s = s.overPlaces(file)
		}
		s = s.over(file)
		if i == 0 && s.File != "" {
			isTyped := len(s.Typed.Sources) > 0 || s.Typed.Root != ""
			s.DescribesProject = !isTyped && (s.Sources != nil || s.Profiles != nil)
		}
	}
	return s
}
