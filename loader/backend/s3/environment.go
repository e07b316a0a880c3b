package s3

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gopkg.in/ini.v1"
)

// FromEnvironment reads the standard AWS variables, then the profile that they
// name. It takes only static keys: it runs no credential process, and asks no
// metadata service.
func FromEnvironment(getenv func(string) string) (Config, error) {
	home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	name := cmp.Or(getenv("AWS_PROFILE"), getenv("AWS_DEFAULT_PROFILE"), "default")
	options := ini.LoadOptions{Loose: true, InsensitiveKeys: true, AllowNestedValues: true, IgnoreInlineComment: true}
	var sections []*ini.Section
	var settings *ini.File
	for _, place := range []struct{ file, section string }{
		{cmp.Or(getenv("AWS_SHARED_CREDENTIALS_FILE"), filepath.Join(home, ".aws", "credentials")), name},
		{cmp.Or(getenv("AWS_CONFIG_FILE"), filepath.Join(home, ".aws", "config")), "profile " + name},
	} {
		file, err := ini.LoadSources(options, place.file)
		if err != nil { // its message would quote a line of the file
			return Config{}, fmt.Errorf("s3: %s is not a readable AWS profile file", place.file)
		}
		settings = file
		if file.HasSection(place.section) {
			sections = append(sections, file.Section(place.section))
		} else if name == "default" && file.HasSection(name) {
			sections = append(sections, file.Section(name))
		}
	}
	profile := func(key string) (value string) {
		for _, section := range sections {
			value = cmp.Or(value, section.Key(key).String())
		}
		return value
	}
	config := Config{
		Endpoint: cmp.Or(getenv("AWS_ENDPOINT_URL_S3"), getenv("AWS_ENDPOINT_URL"),
			serviceEndpoint(settings, profile("services")), profile("endpoint_url")),
		Region:    cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"), profile("region")),
		AccessKey: getenv("AWS_ACCESS_KEY_ID"), SecretKey: getenv("AWS_SECRET_ACCESS_KEY"),
		SessionToken: getenv("AWS_SESSION_TOKEN"),
	}
	if strings.EqualFold(cmp.Or(getenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"),
		profile("ignore_configured_endpoint_urls")), "true") {
		config.Endpoint = ""
	}
	if config.AccessKey != "" {
		return config, nil
	}
	config.AccessKey, config.SecretKey = profile("aws_access_key_id"), profile("aws_secret_access_key")
	config.SessionToken = profile("aws_session_token")
	indirect := cmp.Or(profile("sso_session"), profile("sso_start_url"), profile("role_arn"),
		profile("credential_process"))
	switch {
	case sections == nil && name != "default":
		return Config{}, fmt.Errorf("s3: there is no AWS profile %q", name)
	// The keys beside a role are for assuming it, and would give another identity.
	case config.AccessKey == "" && indirect != "", profile("role_arn") != "":
		return Config{}, fmt.Errorf("s3: the AWS profile %q has no static keys of its own; "+
			"export them first with: aws configure export-credentials --format env", name)
	}
	return config, nil
}

// serviceEndpoint reads the line that is nested under "s3 =" in a section [services NAME].
func serviceEndpoint(settings *ini.File, name string) string {
	for _, line := range settings.Section("services " + name).Key("s3").NestedValues() {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "endpoint_url" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
