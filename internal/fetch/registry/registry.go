// Package registry reads artifacts, charts and their cosign signatures from an OCI registry, for the command line and for the builder.
package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/download"
)

// Scheme starts the URL of a repository in a registry.
const Scheme = "oci://"

// Reference is a repository, and optionally a tag and a digest in it.
type Reference struct {
	Repository  name.Repository
	Tag, Digest string
}

// Parse reads oci://HOST/PATH[:TAG][@DIGEST]. Its error does not repeat the text, which may hold a password.
func Parse(text string) (parsed Reference, _ error) {
	invalid := builder.Failf(v1alpha1.ReasonRevisionNotFound, "expected oci://HOST/PATH, in lower case and without credentials")
	address, err := url.Parse(text)
	if err != nil || !strings.HasPrefix(text, Scheme) || address.User != nil || address.Host == "" {
		return parsed, invalid
	}
	path := strings.Trim(address.Path, "/")
	path, parsed.Digest, _ = strings.Cut(path, "@")
	path, parsed.Tag, _ = strings.Cut(path, ":")
	host, errHost := name.NewRegistry(address.Host) // NewRepository would take a host without a dot for a user of Docker Hub.
	if _, errPath := name.NewRepository(path); errHost != nil || errPath != nil || strings.Contains("/"+path+"/", "/../") {
		return parsed, invalid
	}
	parsed.Repository = host.Repo(path)
	return parsed, nil
}

// Access says how to reach a registry.
type Access struct {
	Login     authn.AuthConfig
	PlainHTTP bool
	// Own and Others are those of download.Client.
	Own, Others http.RoundTripper
}

// Repository is an open repository. It retries nothing.
type Repository struct {
	name    name.Repository
	options []remote.Option
	// withScope logs in again, for one more scope.
	withScope func(string) (*Repository, error)
}

// Open logs in to a repository.
func Open(ctx context.Context, repository name.Repository, access Access) (*Repository, error) {
	return open(ctx, repository, access, repository.Scope(transport.PullScope))
}

func open(ctx context.Context, repository name.Repository, access Access, scopes ...string) (*Repository, error) {
	client := download.Client{Origin: &url.URL{Scheme: "https", Host: repository.RegistryStr()}, Own: access.Own, Others: access.Others}
	if access.PlainHTTP {
		client.Origin.Scheme = "http"
	}
	var err error
	if client.Authorization, err = authorize(ctx, repository, client, access.Login, scopes); err != nil {
		return nil, fmt.Errorf("logging in to %s: %w", repository.RegistryStr(), err)
	}
	// With this wrapper, the library neither logs in nor retries.
	wrapped, err := transport.FromToken(repository.Registry, authn.Anonymous, libraryTransport{client}, &transport.Challenge{}, nil)
	if err != nil {
		return nil, fmt.Errorf("preparing a client for %s: %w", repository.RegistryStr(), err)
	}
	return &Repository{repository, []remote.Option{remote.WithTransport(wrapped), remote.WithContext(ctx)}, func(scope string) (*Repository, error) {
		return open(ctx, repository, access, append(scopes, scope)...)
	}}, nil
}

// libraryTransport follows redirects itself, and overrules the library's guess of the scheme. So only the
// client decides which servers are contacted, and which of them get credentials.
type libraryTransport struct{ client download.Client }

func (l libraryTransport) RoundTrip(guessed *http.Request) (*http.Response, error) {
	request := guessed.Clone(guessed.Context())
	if request.URL.Host == l.client.Origin.Host {
		request.URL.Scheme = l.client.Origin.Scheme
	}
	response, err := l.client.Do(request)
	// The library needs to see a challenge, and the statuses after which it tries another endpoint.
	if answer, ok := errors.AsType[*download.StatusError](err); ok && (answer.Status == http.StatusUnauthorized && request.URL.Path == "/v2/" ||
		answer.Status == http.StatusNotFound || answer.Status == http.StatusBadRequest || answer.Status == http.StatusNotAcceptable) {
		return &http.Response{StatusCode: answer.Status, Header: answer.Header, Body: http.NoBody, Request: request}, nil
	}
	// The library refuses a link to the next page unless that has the scheme of its guess.
	if host := l.client.Origin.Host; err == nil && response.Header.Get("Link") != "" {
		response.Request = guessed
		response.Header.Set("Link", strings.NewReplacer("<http://"+host+"/", "</", "<https://"+host+"/", "</").Replace(response.Header.Get("Link")))
	}
	return response, err
}

// authorize returns the Authorization header that the registry's challenge asks for.
func authorize(ctx context.Context, repository name.Repository, client download.Client, login authn.AuthConfig, scopes []string) (string, error) {
	challenge, err := transport.Ping(ctx, repository.Registry, libraryTransport{client})
	switch {
	case err != nil:
		return "", failureOf(err)
	case login.RegistryToken != "":
		return "Bearer " + login.RegistryToken, nil
	case !strings.EqualFold(challenge.Scheme, "bearer"):
		return download.Basic(login.Username, login.Password), nil
	}
	realm, err := url.Parse(challenge.Parameters["realm"])
	if err != nil || realm.Host == "" {
		return "", builder.Failf(v1alpha1.ReasonSourceUnreachable, "the registry names no valid token service")
	}
	// The token service is the one other server that gets the login, and only over HTTPS.
	service := download.Client{Origin: realm, Own: client.Others, Others: client.Others}
	if client.IsOwn(realm) {
		service.Own = client.Own
	} else if realm.Scheme != "https" {
		login = authn.AuthConfig{}
	}
	// The dialer decides whether the service's address is allowed. Given its host as the registry's, the library does not.
	host, _ := name.NewRegistry(realm.Host)
	challenge.Insecure = client.Origin.Scheme == "http"
	token, err := transport.Exchange(ctx, host, authn.FromConfig(login), libraryTransport{service}, scopes, challenge)
	if _, isOfRequest := errors.AsType[*url.Error](err); isOfRequest {
		return "", failureOf(err)
	} else if err != nil { // The error may quote the answer.
		return "", builder.Failf(v1alpha1.ReasonAuthenticationFailed, "the token service at %s://%s gave no token", realm.Scheme, realm.Host)
	}
	if token.AccessToken != "" {
		return "Bearer " + token.AccessToken, nil
	}
	return "Bearer " + token.Token, nil
}

func failureOf(err error) *builder.Failure {
	if answer, ok := errors.AsType[*transport.Error](err); ok && answer.StatusCode == http.StatusNotFound {
		return builder.Failf(v1alpha1.ReasonRevisionNotFound, "not found")
	} else if ok {
		return builder.Failf(v1alpha1.ReasonSourceUnreachable, "the registry answered %d %s", answer.StatusCode, http.StatusText(answer.StatusCode))
	}
	return download.Failure(err)
}

var scopeOfChallenge = regexp.MustCompile(`(?i)^Bearer .*\bscope="([^"]+)"`)

// Tags lists the repository's tags.
func (r *Repository) Tags() ([]string, error) {
	tags, err := remote.List(r.name, r.options...)
	if answer, ok := errors.AsType[*download.StatusError](err); ok && answer.Status == http.StatusUnauthorized {
		// Azure Container Registry has a scope of its own for this.
		if scope := scopeOfChallenge.FindStringSubmatch(answer.Header.Get("WWW-Authenticate")); scope != nil {
			if r, err = r.withScope(scope[1]); err != nil {
				return nil, err
			}
			tags, err = remote.List(r.name, r.options...)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("listing the tags of %s: %w", r.name, failureOf(err))
	}
	return tags, nil
}

var validTag = regexp.MustCompile(`^\w[\w.-]{0,127}$`)

// Resolve returns the digest that a tag names. It downloads nothing, so it does not count as a pull.
func (r *Repository) Resolve(tag string) (string, error) {
	if !validTag.MatchString(tag) {
		return "", builder.Failf(v1alpha1.ReasonRevisionNotFound, "%q is not a valid tag", tag)
	}
	found, err := remote.Head(r.name.Tag(tag), r.options...)
	if _, isOfRequest := errors.AsType[*url.Error](err); err != nil && !isOfRequest && failureOf(err).Reason != v1alpha1.ReasonRevisionNotFound {
		var whole *remote.Descriptor // The header with the digest is optional.
		if whole, err = remote.Get(r.name.Tag(tag), r.options...); err == nil {
			found = &whole.Descriptor
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s:%s: %w", r.name, tag, failureOf(err))
	}
	return found.Digest.String(), nil
}

// Manifest downloads the manifest that has a digest.
func (r *Repository) Manifest(digest string) (*v1.Manifest, error) {
	found, err := r.get(digest)
	if err != nil {
		return nil, err
	}
	return r.parse(found)
}

func (r *Repository) get(digest string) (*remote.Descriptor, error) {
	if _, err := v1.NewHash(digest); err != nil {
		return nil, builder.Failf(v1alpha1.ReasonRevisionNotFound, "%q is not a digest", digest)
	}
	found, err := remote.Get(r.name.Digest(digest), r.options...)
	if err != nil {
		return nil, fmt.Errorf("%s@%s: %w", r.name, digest, failureOf(err))
	}
	return found, nil
}

func (r *Repository) parse(found *remote.Descriptor) (*v1.Manifest, error) {
	manifest, err := v1.ParseManifest(bytes.NewReader(found.Manifest))
	switch {
	case err != nil || found.MediaType.IsSchema1(): // The library takes the registry's word for the digest of that format.
		return nil, builder.Failf(v1alpha1.ReasonBuildFailed, "%s@%s is not a valid OCI manifest", r.name, found.Digest)
	case len(manifest.Layers) == 0:
		return nil, builder.Failf(v1alpha1.ReasonBuildFailed, "%s@%s has no layers; an index of several manifests is not supported", r.name, found.Digest)
	}
	return manifest, nil
}

// Layer downloads a layer of at most limit bytes, and checks its digest. It ignores any URLs that the layer has.
func (r *Repository) Layer(described v1.Descriptor, limit int64) (data []byte, err error) {
	if described.Size > limit || described.Size < 0 {
		return nil, builder.Failf(v1alpha1.ReasonSourceTooLarge, "a layer of %s has more than %d MiB", r.name, limit>>20)
	}
	var body io.ReadCloser
	layer, err := remote.Layer(r.name.Digest(described.Digest.String()), r.options...)
	if err == nil {
		body, err = layer.Compressed()
	}
	if err == nil {
		defer body.Close() //nolint:errcheck // It was only read.
		// The library checks the digest at the end, which only a layer of the stated size reaches here.
		if data, err = io.ReadAll(io.LimitReader(body, described.Size+1)); err == nil && int64(len(data)) != described.Size {
			err = builder.Failf(v1alpha1.ReasonVerificationFailed, "it does not have the size that the manifest gives")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("downloading a layer of %s: %w", r.name, failureOf(err))
	}
	return data, nil
}
