package local

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/helmpath"
	"k8s.io/client-go/transport"

	"github.com/slipway/slipway/internal/fetch/dial"
	"github.com/slipway/slipway/internal/fetch/download"
	"github.com/slipway/slipway/internal/fetch/helmrepo"
)

// savedRepository is what `helm repo add` stores.
type savedRepository struct {
	Name, URL, Username, Password string
	CertFile                      string `yaml:"certFile"`
	KeyFile                       string `yaml:"keyFile"`
	CAFile                        string `yaml:"caFile"`
	Insecure                      bool   `yaml:"insecure_skip_tls_verify"`
}

// findSaved returns the repository of that name or URL in Helm's file. Failing that, it returns the nearest that the URL is below, or the zero value.
func findSaved(nameOrURL string) (nearest savedRepository, _ error) {
	name := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	var file struct{ Repositories []savedRepository }
	if text, err := os.ReadFile(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return savedRepository{}, fmt.Errorf("reading Helm's repositories: %w", err)
	} else if yaml.Unmarshal(text, &file) != nil { // Its error may quote a password.
		return savedRepository{}, fmt.Errorf("%s is not a list of Helm's repositories", name)
	}
	for _, saved := range file.Repositories {
		if saved.Name == nameOrURL || strings.TrimSuffix(saved.URL, "/") == strings.TrimSuffix(nameOrURL, "/") {
			return saved, nil
		} else if strings.HasPrefix(nameOrURL, strings.TrimSuffix(saved.URL, "/")+"/") && len(saved.URL) > len(nearest.URL) {
			nearest = saved
		}
	}
	return nearest, nil
}

func isSaved(name string) bool {
	saved, err := findSaved(name)
	return err != nil || saved.URL != "" // Opening it reports the error.
}

// openRepository takes a URL, or @NAME or alias:NAME for a repository of `helm repo add`. login may be nil.
func openRepository(location string, login *url.Userinfo) (*helmrepo.Repository, error) {
	name := strings.TrimPrefix(strings.TrimPrefix(location, "@"), "alias:")
	saved, err := findSaved(name)
	if err != nil {
		return nil, err
	} else if name != location && saved.URL == "" {
		return nil, fmt.Errorf("`helm repo list` has no repository %s", name)
	}
	if saved.Name == name {
		location = saved.URL
	}
	address, err := url.Parse(location)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the URL of a chart or a repository must start with https://, http:// or oci://") // It is not repeated, since it may hold a password.
	}
	if login = cmp.Or(login, address.User); login == nil && saved.Username != "" {
		login = url.UserPassword(saved.Username, saved.Password)
	}
	address.User = nil
	password, _ := login.Password()
	r := &helmrepo.Repository{Client: download.Client{Origin: address, Authorization: download.Basic(login.Username(), password)}}
	r.Own, err = transport.New(&transport.Config{TLS: transport.TLSConfig{CAFile: saved.CAFile, CertFile: saved.CertFile, KeyFile: saved.KeyFile, Insecure: saved.Insecure}})
	if err == nil {
		r.Others, err = alsoTrusting(saved.CAFile)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the certificates of %s: %w", r, err)
	}
	return r, nil
}

// alsoTrusting is for the servers that an index leads to, which may have the repository's certificate authority, or a public one.
func alsoTrusting(caFile string) (http.RoundTripper, error) {
	if caFile == "" {
		return http.DefaultTransport, nil
	}
	authorities, err := os.ReadFile(caFile)
	if err != nil {
		return nil, err
	}
	config, err := dial.TLSConfig(map[string][]byte{"ca.crt": authorities})
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config}, err
}
