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

// findSaved returns the zero value if Helm's file has no repository of that name or URL.
func findSaved(nameOrURL string) (savedRepository, error) {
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
		}
	}
	return savedRepository{}, nil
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
	address, err := url.Parse(cmp.Or(saved.URL, location))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the URL of a chart or a repository must start with https://, http:// or oci://") // It is not repeated, since it may hold a password.
	}
	if login = cmp.Or(login, address.User); login == nil && saved.Username != "" {
		login = url.UserPassword(saved.Username, saved.Password)
	}
	address.User = nil
	password, _ := login.Password()
	r := &helmrepo.Repository{Client: download.Client{Origin: address, Authorization: download.Basic(login.Username(), password), Others: http.DefaultTransport}}
	r.Own, err = transport.New(&transport.Config{TLS: transport.TLSConfig{CAFile: saved.CAFile, CertFile: saved.CertFile, KeyFile: saved.KeyFile, Insecure: saved.Insecure}})
	if err != nil {
		return nil, fmt.Errorf("reading the certificates of %s: %w", r, err)
	}
	return r, nil
}
