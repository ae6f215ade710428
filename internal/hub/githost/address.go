package githost

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
)

// statusURL is where a commit of a Source gets its statuses.
func statusURL(source v1alpha1.SourceSpec, sha string) (string, error) {
	repository, err := url.Parse(source.URL())
	if err != nil {
		return "", fmt.Errorf("reading the repository's URL: %w", err)
	}
	path := strings.Split(strings.TrimSuffix(strings.Trim(repository.Path, "/"), ".git"), "/")
	if len(path) < 2 || slices.ContainsFunc(path, func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return "", errors.New("the repository's URL does not end in OWNER/REPOSITORY")
	}
	server := repository.Scheme + "://" + repository.Host
	if repository.Scheme == "ssh" {
		server = "https://" + strings.TrimSuffix(repository.Host, ":"+repository.Port())
	}
	given, last := strings.TrimRight(source.CommitStatus.Address, "/"), len(path)-1
	ofCommit := "/statuses/" + url.PathEscape(sha)
	ofRepository := "/repos/" + url.PathEscape(path[last-1]) + "/" + url.PathEscape(path[last])

	switch source.CommitStatus.Provider {
	case v1alpha1.ProviderGitHub:
		return cmp.Or(given, gitHubAPI(server)) + ofRepository + ofCommit, nil
	case v1alpha1.ProviderGitea:
		// Gitea may be served below a path, which then comes before the owner.
		below := (&url.URL{Path: "/" + strings.Join(append(path[:last-1:last-1], "api/v1"), "/")}).EscapedPath()
		return cmp.Or(given, server+below) + ofRepository + ofCommit, nil
	case v1alpha1.ProviderGitLab:
		// A project may be in any number of groups, so only a given address shows that GitLab is served below a path.
		project := strings.Join(path, "/")
		if below, isBelow := strings.CutPrefix(strings.TrimSuffix(given, "/api/v4"), server+"/"); isBelow && repository.Scheme != "ssh" {
			project = strings.TrimPrefix(project, below+"/")
		}
		if server == "https://altssh.gitlab.com" {
			server = "https://gitlab.com"
		}
		return cmp.Or(given, server+"/api/v4") + "/projects/" + url.PathEscape(project) + ofCommit, nil
	}
	return "", fmt.Errorf("the provider %q is unknown", source.CommitStatus.Provider)
}

func gitHubAPI(server string) string {
	if server == "https://github.com" || server == "https://ssh.github.com" {
		return "https://api.github.com"
	}
	if host, ok := strings.CutPrefix(server, "https://"); ok && strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + host // GitHub Enterprise Cloud with data residency.
	}
	return server + "/api/v3" // GitHub Enterprise Server.
}
