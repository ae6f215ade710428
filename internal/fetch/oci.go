package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/registry"
	"github.com/slipway/slipway/internal/fetch/versions"
)

// openRegistry opens the Source's own repository.
func (f *Fetcher) openRegistry(ctx context.Context, location string) (*registry.Repository, error) {
	reference, err := registry.Parse(location)
	if err != nil {
		return nil, err
	} else if reference.Tag != "" || reference.Digest != "" {
		return nil, notFound("the URL must name no tag or digest; put that in ref, or in a chart's version")
	}
	access := registry.Access{PlainHTTP: f.source.Spec.Insecure}
	if access.Login, err = f.registryLogin(reference.Repository.RegistryStr(), reference.Repository.RepositoryStr()); err != nil {
		return nil, err
	} else if access.Own, access.Others, err = f.transports(); err != nil {
		return nil, err
	}
	return registry.Open(ctx, reference.Repository, access)
}

// registryLogin runs no credential helper that the Secret may name.
func (f *Fetcher) registryLogin(host, repository string) (authn.AuthConfig, error) {
	text := f.source.Credentials[".dockerconfigjson"]
	if len(text) == 0 {
		login := authn.AuthConfig{Username: f.credential("username"), Password: f.credential("password")}
		if f.source.Spec.SecretRef != nil && (login.Username == "" || login.Password == "") {
			return login, invalidSecret("the Secret of spec.secretRef has neither .dockerconfigjson, nor username and password")
		}
		return login, nil
	}
	var config struct{ Auths map[string]authn.AuthConfig }
	if json.Unmarshal(text, &config) != nil { // Its error may quote a password.
		return authn.AuthConfig{}, invalidSecret(".dockerconfigjson is not valid")
	}
	var chosen string
	best := -1
	for _, key := range slices.Sorted(maps.Keys(config.Auths)) {
		if rank := rankOfLogin(key, host, repository); rank > best {
			chosen, best = key, rank
		}
	}
	if best < 0 {
		return authn.AuthConfig{}, invalidSecret(".dockerconfigjson has no login for %s/%s", host, repository)
	}
	return config.Auths[chosen], nil
}

// rankOfLogin reads a key of .dockerconfigjson as the kubelet does: its host may have wildcards, and a path limits it to the
// repositories below. The rank is higher for a closer match, and -1 for none.
func rankOfLogin(key, host, repository string) int {
	labels := func(server string) string {
		server = cmp.Or(map[string]string{"index.docker.io": "docker.io", "registry-1.docker.io": "docker.io"}[server], server)
		return strings.NewReplacer(".", "/", "[", `\[`).Replace(server) // So a wildcard stands for one label.
	}
	pattern, below, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(key), "https://"), "http://"), "/")
	if below = strings.TrimSuffix(below, "/") + "/"; below == "/" || strings.HasPrefix(below, "v1/") || strings.HasPrefix(below, "v2/") {
		below = below[strings.Index(below, "/")+1:] // That is the API's path.
	}
	switch matches, _ := path.Match(labels(pattern), labels(strings.ToLower(host))); {
	case !matches || !strings.HasPrefix(repository+"/", below):
		return -1
	case key == host:
		return 2
	case strings.Contains(pattern, "*"):
		return 3 * len(below)
	}
	return 3*len(below) + 1
}

// openVerified opens the Source's repository, and checks the signature of a digest if the Source says so.
func (f *Fetcher) openVerified(ctx context.Context, location, digest string) (*registry.Repository, error) {
	repository, err := f.openRegistry(ctx, location)
	if err != nil || f.source.Spec.Verify == nil {
		return repository, err
	}
	keys, err := registry.ParseKeys(f.source.VerificationKeys)
	if err != nil {
		return nil, err
	}
	return repository, repository.Verify(digest, keys)
}

// artifactRemote is an artifact whose layer is an archive of files.
type artifactRemote struct {
	*Fetcher
	v1alpha1.OCISource
}

func (a artifactRemote) resolve(ctx context.Context) (revision builder.Revision, _ error) {
	if a.Ref.Digest != "" {
		return builder.Revision{Digest: string(a.Ref.Digest)}, nil
	}
	repository, err := a.openRegistry(ctx, a.URL)
	if err != nil {
		return revision, err
	}
	if revision.Ref = cmp.Or(a.Ref.Tag, "latest"); a.Ref.Semver != "" {
		tags, err := repository.Tags()
		if err != nil {
			return revision, err
		}
		if revision.Ref, err = versions.NewestTag(tags, a.Ref.Semver); err != nil {
			return revision, err
		}
	}
	revision.Digest, err = repository.Resolve(revision.Ref)
	return revision, err
}

// revisionAnnotation matches a hash by itself, Flux's main@sha1:HASH, and its older main/HASH.
var revisionAnnotation = regexp.MustCompile(`(?:^|sha1:|/)([0-9a-f]{40})$`)

func (a artifactRemote) fetch(ctx context.Context, revision builder.Revision) (*Snapshot, error) {
	repository, err := a.openVerified(ctx, a.URL, revision.Digest)
	if err != nil {
		return nil, err
	}
	manifest, err := repository.Manifest(revision.Digest)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(manifest.Layers, func(layer v1.Descriptor) bool {
		return a.LayerSelector == nil || string(layer.MediaType) == a.LayerSelector.MediaType
	})
	if i < 0 {
		return nil, invalidObject("the artifact has no layer of the type %s", a.LayerSelector.MediaType)
	}
	archive, err := repository.Layer(manifest.Layers[i], a.limits.Download)
	if err != nil {
		return nil, err
	}
	all, err := unpack(archive, a.limits)
	if err != nil {
		return nil, err
	}
	var commit *v1alpha1.Commit
	if match := revisionAnnotation.FindStringSubmatch(manifest.Annotations["org.opencontainers.image.revision"]); match != nil {
		commit = &v1alpha1.Commit{Source: a.source.Name, SHA: match[1]}
	}
	return a.snapshotOf(all, commit), nil
}
