package fetch_test

import (
	"errors"
	"io/fs"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch"
	"github.com/slipway/slipway/internal/fetch/dial"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

type (
	files  = map[string]string
	secret = map[string][]byte
)

const password = "hunter2"

var must = verify.NoError

func login() secret { return secret{"username": []byte("deploy"), "password": []byte(password + "\n")} }

type mapCache map[fetch.Slot][]byte

func (c mapCache) Get(slot fetch.Slot) []byte        { return c[slot] }
func (c mapCache) Put(slot fetch.Slot, value []byte) { c[slot] = value }

// source is a Source under test. Without a cache, each call has an empty one.
type source struct {
	builder.Source
	dialer *net.Dialer
	cache  mapCache
}

// sourceOf takes a spec as YAML. The Source trusts the test's servers.
func sourceOf(t *testing.T, server *fetchtest.Server, spec string) source {
	t.Helper()
	s := source{Source: builder.Source{Name: "shop", Spec: verify.YAML[v1alpha1.SourceSpec](t, spec)}, dialer: dial.Dialer(true)}
	if server != nil {
		s.Certificates = secret{"ca.crt": server.CA}
	}
	return s
}

func (s source) with(credentials secret) source {
	s.Credentials, s.Spec.SecretRef = credentials, &v1alpha1.SourceSecretReference{Name: "login"}
	return s
}

func (s source) verifiedBy(mode v1alpha1.VerificationMode, keys secret) source {
	s.VerificationKeys, s.Spec.Verify = keys, &v1alpha1.SourceVerification{Mode: mode}
	return s
}

func (s source) fetcher() *fetch.Fetcher {
	if s.cache == nil {
		s.cache = mapCache{}
	}
	return fetch.New(s.Source, fetch.Limits{Download: 1 << 20, Unpacked: 2 << 20, Files: 200}, s.dialer, s.cache)
}

func (s source) try(t *testing.T) (builder.Revision, *fetch.Snapshot, error) {
	revision, err := s.fetcher().Resolve(t.Context())
	if err != nil {
		return revision, nil, err
	}
	snapshot, err := s.fetcher().Fetch(t.Context(), revision)
	return revision, snapshot, err
}

// gives checks the name of the revision, and returns its snapshot.
func (s source) gives(t *testing.T, want string) *fetch.Snapshot {
	t.Helper()
	revision, snapshot, err := s.try(t)
	must(t, err)
	verify.Equal(t, "revision", revision.Name(), want)
	return snapshot
}

func (s source) fails(t *testing.T, reason v1alpha1.Reason, text string) (retryAfter time.Duration) {
	t.Helper()
	_, _, err := s.try(t)
	isFailure(t, err, reason, text)
	return builder.FailureOf(err, reason).RetryAfter
}

func isFailure(t *testing.T, err error, reason v1alpha1.Reason, text string) {
	t.Helper()
	failure, ok := errors.AsType[*builder.Failure](err)
	if !ok {
		t.Fatalf("got %v, want %s with %q", err, reason, text)
	} else if failure.Reason != reason || !strings.Contains(failure.Message, text) || strings.Contains(failure.Message, password) {
		t.Errorf("got %s: %s; want %s with %q, and no password", failure.Reason, failure.Message, reason, text)
	}
}

func has(t *testing.T, snapshot *fetch.Snapshot, name, want string) {
	t.Helper()
	text, err := fs.ReadFile(snapshot.Files, name)
	must(t, err)
	verify.Equal(t, name, string(text), want)
}

func refuses(t *testing.T, snapshot *fetch.Snapshot, name, want string) {
	t.Helper()
	_, err := fs.ReadFile(snapshot.Files, name)
	verify.Error(t, name, err, want)
}
