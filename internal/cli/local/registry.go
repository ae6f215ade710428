package local

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"

	"github.com/google/go-containerregistry/pkg/authn"
	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/slipway/slipway/internal/fetch/registry"
)

// pull downloads a chart at an oci:// reference. Without a login it uses that of `helm registry login` or Docker.
func (c *Charts) pull(ctx context.Context, location, version string, login *url.Userinfo) ([]byte, error) {
	reference, err := registry.Parse(location)
	if err != nil {
		return nil, fmt.Errorf("%w, which come from `helm registry login`", err)
	} else if reference.Tag != "" && version != "" && reference.Tag != version {
		return nil, fmt.Errorf("version mismatch: %s names %s, and not %s", location, reference.Tag, version)
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	retrying := retry.NewTransport(nil)
	access := registry.Access{PlainHTTP: c.PlainHTTP, Own: retrying, Others: retrying}
	if access.Login, err = registryLogin(ctx, reference.Repository.RegistryStr(), login); err != nil {
		return nil, fmt.Errorf("reading the credentials for registries: %w", err)
	}
	repository, err := registry.Open(ctx, reference.Repository, access)
	switch {
	case err != nil:
		return nil, err
	case reference.Digest == "" && reference.Tag == "":
		if reference.Tag, reference.Digest, err = repository.ResolveChart(version); err != nil {
			return nil, err
		}
		c.noteChoice(location, version, reference.Tag)
	case reference.Digest != "" && version != "": // As in Helm, a chart that is named by its digest need not have a tag.
		if _, digest, err := repository.ResolveChart(version); err == nil && digest != reference.Digest {
			return nil, fmt.Errorf("digest mismatch: version %s of %s is %s", version, location, digest)
		}
	}
	return repository.Pull(reference)
}

// registryLogin looks where Helm does, unless a login is given.
func registryLogin(ctx context.Context, host string, given *url.Userinfo) (authn.AuthConfig, error) {
	if given != nil {
		password, _ := given.Password()
		return authn.AuthConfig{Username: given.Username(), Password: password}, nil
	}
	options := credentials.StoreOptions{DetectDefaultNativeStore: true}
	helm, err := credentials.NewStore(cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json")), options)
	if err != nil {
		return authn.AuthConfig{}, err
	}
	var store credentials.Store = helm
	if docker, err := credentials.NewStoreFromDocker(options); err == nil {
		store = credentials.NewStoreWithFallbacks(helm, docker)
	}
	if host == "index.docker.io" {
		host = "registry-1.docker.io" // The store knows Docker Hub by this name.
	}
	found, err := credentials.Credential(store)(ctx, host)
	return authn.AuthConfig{Username: found.Username, Password: found.Password, IdentityToken: found.RefreshToken, RegistryToken: found.AccessToken}, err
}
