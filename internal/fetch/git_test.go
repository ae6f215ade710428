package fetch_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

func gitSource(t *testing.T, server fetchtest.GitServer, ref string) source {
	t.Helper()
	return sourceOf(t, server.Server, fmt.Sprintf("git: {url: %q, ref: {%s}}", server.RepositoryURL, ref))
}

func sshSource(t *testing.T, server fetchtest.SSHServer, key fetchtest.SSHKey, knownHosts []byte, ref string) source {
	t.Helper()
	return sourceOf(t, nil, fmt.Sprintf("git: {url: %q, ref: {%s}}", server.RepositoryURL, ref)).with(secret{"identity": key.Private, "known_hosts": knownHosts})
}

// noise does not compress.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestARefChoosesTheCommit(t *testing.T) {
	t.Parallel()
	repository := fetchtest.NewRepository(t)
	commits := files{"untagged": repository.Commit("untagged", files{"version": "untagged"})}
	for _, tag := range []string{"1.9.0", "v1.10.0", "1.11.0-rc.1", "2.0.0", "20270101"} {
		commits[tag] = repository.Commit(tag, files{"version": tag})
		repository.Git("tag", "--message=annotated", tag)
	}
	repository.Git("tag", "light", commits["1.9.0"])
	repository.Git("branch", "release/1", commits["v1.10.0"])
	commits["tip"] = repository.Commit("Raise the \x1b[31mlimit\n\nThe body.", files{"version": "tip"})

	check := func(t *testing.T, at func(ref string) source) {
		for ref, want := range map[string][2]string{
			"": {"main@", "tip"}, "branch: release/1": {"release/1@", "v1.10.0"}, "tag: 1.9.0": {"1.9.0@", "1.9.0"}, "tag: light": {"light@", "1.9.0"},
			"semver: 1.x": {"v1.10.0@", "v1.10.0"}, "semver: '>=1.0.0'": {"2.0.0@", "2.0.0"}, "semver: ^1.0.0-0": {"1.11.0-rc.1@", "1.11.0-rc.1"},
			"commit: '" + commits["untagged"] + "'": {"", "untagged"},
		} {
			has(t, at(ref).gives(t, want[0]+"sha1:"+commits[want[1]]), "version", want[1])
		}
		verify.Equal(t, "commit", *at("").gives(t, "main@sha1:"+commits["tip"]).Commit,
			v1alpha1.Commit{Source: "shop", SHA: commits["tip"], Author: fetchtest.Author, Subject: "Raise the  [31mlimit"})
		for ref, want := range map[string]string{
			"branch: gone": "no branch gone", "tag: main": "no tag main", "semver: 3.x": "no tag is a version that matches 3.x", "semver: newest": "neither a version nor a range",
			"commit: " + strings.Repeat("a", 40): "has no commit aaaa",
		} {
			at(ref).fails(t, v1alpha1.ReasonRevisionNotFound, want)
		}
	}
	t.Run("HTTPS", func(t *testing.T) {
		server := repository.ServeHTTPS()
		check(t, func(ref string) source { return gitSource(t, server, ref) })
	})
	t.Run("SSH", func(t *testing.T) {
		fetchtest.Program(t, "sshd")
		key := fetchtest.NewSSHKey(t, "ed25519", "")
		server := repository.ServeSSH(key)
		check(t, func(ref string) source { return sshSource(t, server, key, server.KnownHosts(server.HostKeys[1]), ref) })
	})
}

func TestOnlyTheTipIsFetchedAndAForcePushIsFollowed(t *testing.T) {
	t.Parallel()
	repository := fetchtest.NewRepository(t)
	server := repository.ServeHTTPS()
	shop := gitSource(t, server, "branch: main")
	shop.fails(t, v1alpha1.ReasonRevisionNotFound, "the repository is empty")

	repository.Commit("more than may be downloaded", files{"large": noise(3 << 19)})
	older := repository.Commit("older", files{"large": "", "version": "older"})
	newer := repository.Commit("newer", files{"version": "newer"})
	revision, err := shop.fetcher().Resolve(t.Context())
	must(t, err)
	verify.Equal(t, "fetches of a poll", server.Fetches(), 0)
	has(t, shop.gives(t, "main@sha1:"+newer), "version", "newer")
	verify.Equal(t, "fetches", server.Fetches(), 1)

	repository.Git("reset", "--hard", older)
	has(t, shop.gives(t, "main@sha1:"+older), "version", "older")
	_, err = shop.fetcher().Fetch(t.Context(), revision)
	isFailure(t, err, v1alpha1.ReasonSourceUnreachable, "main no longer points to")
	if !builder.FailureOf(err, "").IsStale {
		t.Error("a revision that is gone is not stale")
	}
	repository.Git("branch", "--move", "main", "other")
	shop.fails(t, v1alpha1.ReasonRevisionNotFound, "no branch main")
}

func TestSimilarFilesArriveAsDeltas(t *testing.T) {
	t.Parallel()
	repository, similar := fetchtest.NewRepository(t), files{}
	for i := range 40 {
		similar[fmt.Sprint("file", i)] = noise(40<<10) + fmt.Sprint(i) // Together they are more than may be downloaded.
	}
	commit := repository.Commit("similar", similar)
	shop := gitSource(t, repository.ServeHTTPS(), "")
	shop.cache = mapCache{}
	for range 2 { // The second comes from the cache.
		snapshot := shop.gives(t, "main@sha1:"+commit)
		for name, text := range similar {
			has(t, snapshot, name, text)
		}
	}
}

func TestWhatATreeShows(t *testing.T) {
	t.Parallel()
	repository := fetchtest.NewRepository(t)
	outside := filepath.Join(t.TempDir(), "outside")
	must(t, os.WriteFile(outside, []byte("private"), 0o600))
	for name, target := range (files{"app/inside": "../base/file", "app/folder": "../base", "app/absolute": outside, "app/above": "../../outside", "app/loop": "loop", "app/hidden": "../notes.md"}) {
		repository.Link(name, target)
	}
	for _, name := range []string{"vendor/library", "docs/theme"} {
		must(t, os.MkdirAll(filepath.Join(repository.Dir, name), 0o700))
		repository.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("a", 40)+","+name)
	}
	commit := repository.Commit("all kinds", files{
		"base/file": "text", "base/large": "version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 12\n", "base/keep.md": "kept", "notes.md": "-",
		".sourceignore": "# a comment\r\n*.md\r\n/docs\n", "base/.sourceignore": "!keep.md\ndraft\n", "base/draft": "-", "draft": "shown", "docs/a": "-",
		"tests/a/wanted": "wanted", "tests/a/other": "-", "tests/b/other": "-",
	})
	shop := gitSource(t, repository.ServeHTTPS(), "")
	shop.Spec.Ignore, shop.cache = "/tests\n!/tests/a/wanted", mapCache{}
	for range 2 { // The second comes from the cache.
		snapshot := shop.gives(t, "main@sha1:"+commit)
		for name, want := range (files{"app/inside": "text", "app/folder/file": "text", "base/keep.md": "kept", "draft": "shown", "tests/a/wanted": "wanted"}) {
			has(t, snapshot, name, want)
		}
		for name, want := range (files{
			"app/absolute": "the link app/absolute leads outside", "app/above": "the link app/above leads outside", "app/loop": "back to itself",
			"vendor/library/file": "vendor/library is a Git submodule", "vendor/library": "is a Git submodule", "base/large": "Git LFS pointer",
			"notes.md": "left out by .sourceignore", "app/hidden": "left out", "base/draft": "left out", "docs/a": "left out", "tests/a/other": "left out",
		}) {
			refuses(t, snapshot, name, want)
		}
		for folder, want := range (files{".": "[.sourceignore app base draft tests vendor]", "tests": "[tests/a]"}) {
			names, err := fs.Glob(snapshot.Files, filepath.Join(folder, "*"))
			must(t, err)
			verify.Equal(t, "the entries of "+folder, fmt.Sprint(names), want)
		}
	}
}

func TestAnOversizedCommitIsRefused(t *testing.T) {
	t.Parallel()
	many, copies := files{}, files{}
	for i := range 201 {
		many[fmt.Sprint(i)] = "same"
	}
	for i := range 3 {
		copies[fmt.Sprint(i)] = strings.Repeat("0", 1<<20)
	}
	for _, c := range []struct {
		files files
		want  string
	}{
		{files{"a": noise(3 << 19)}, "the download has more than 1 MiB"},
		{files{"a": strings.Repeat("0", 3<<20)}, "more than 2 MiB when it is unpacked"},
		{files{"a": strings.Repeat("0", 3<<19), "b": strings.Repeat("0", 3<<19) + "as a delta"}, "more than 2 MiB when it is unpacked"},
		{copies, "more than 2 MiB when it is unpacked"},
		{many, "more than 200 files"},
	} {
		repository := fetchtest.NewRepository(t)
		repository.Commit("too much", c.files)
		gitSource(t, repository.ServeHTTPS(), "").fails(t, v1alpha1.ReasonSourceTooLarge, c.want)
	}
}

func TestWhatAnHTTPServerAnswers(t *testing.T) {
	t.Parallel()
	repository := fetchtest.NewRepository(t)
	revision := "main@sha1:" + repository.Commit("first", files{"a": "a"})
	server := repository.ServeHTTPS()
	shop := gitSource(t, server, "")
	sourceOf(t, nil, "git: {url: "+server.RepositoryURL+"}").fails(t, v1alpha1.ReasonServerNotTrusted, "certificate")
	sourceOf(t, nil, "git: {url: "+server.RepositoryURL+"}").with(secret{"ca.crt": server.CA}).gives(t, revision)
	sourceOf(t, server.Server, "git: {url: "+server.URL+"/other.git}").fails(t, v1alpha1.ReasonRevisionNotFound, "404")

	server.RequireLogin("deploy", password)
	shop.with(login()).gives(t, revision)
	shop.fails(t, v1alpha1.ReasonAuthenticationFailed, "401")
	shop.with(secret{"password": []byte(password)}).fails(t, v1alpha1.ReasonSecretInvalid, "both username and password")
	shop.with(secret{"token": []byte(password)}).fails(t, v1alpha1.ReasonSecretInvalid, "neither username and password, nor bearerToken")

	answer := func(status int, header http.Header, body string) {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") == "Bearer "+password {
				return false
			}
			maps.Copy(w.Header(), header)
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
			return true
		})
	}
	answer(http.StatusTooManyRequests, http.Header{"Retry-After": {"120"}}, "")
	verify.Equal(t, "Retry-After", shop.fails(t, v1alpha1.ReasonRateLimited, "429"), 2*time.Minute)
	shop.with(secret{"bearerToken": []byte(password)}).gives(t, revision)
	answer(http.StatusServiceUnavailable, http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}, password)
	verify.Equal(t, "Retry-After", shop.fails(t, v1alpha1.ReasonSourceUnreachable, "503").Round(time.Hour), time.Hour)
	answer(http.StatusOK, nil, "<html>"+password)
	shop.fails(t, v1alpha1.ReasonRevisionNotFound, "did not answer as a Git repository does")
	answer(http.StatusOK, http.Header{"Content-Type": {"application/x-git-upload-pack-advertisement"}}, "0013ERR not "+password)
	shop.with(login()).fails(t, v1alpha1.ReasonRevisionNotFound, "the server answered: not ***")
}

func TestTheHostKeyIsCheckedBeforeLoggingIn(t *testing.T) {
	t.Parallel()
	repository := fetchtest.NewRepository(t)
	revision := "main@sha1:" + repository.Commit("first", files{"a": "a"})
	key, other := fetchtest.NewSSHKey(t, "ed25519", password), fetchtest.NewSSHKey(t, "ed25519", "")
	server := repository.ServeSSH(key)
	trusting := func(knownHosts string) source {
		shop := sshSource(t, server, key, []byte(knownHosts), "")
		shop.Credentials["password"] = []byte(password)
		return shop
	}
	hostKey, known := " "+string(server.HostKeys[1].Public), string(server.KnownHosts(server.HostKeys[1]))

	trusting("").fails(t, v1alpha1.ReasonSecretInvalid, "no known_hosts")
	for knownHosts, want := range (files{
		"127.0.0.1" + hostKey: "has no key for " + server.Name, "*,!" + server.Name + hostKey: "has no key for",
		string(server.KnownHosts(other)): "known_hosts does not trust", known + "@revoked *" + hostKey: "known_hosts does not trust",
		"@cert-authority " + known: "known_hosts does not trust",
	}) {
		trusting(knownHosts).fails(t, v1alpha1.ReasonServerNotTrusted, want)
	}
	verify.Equal(t, "attempts to log in", server.Logins(), 0)

	for _, knownHosts := range []string{
		"# a comment\nnonsense\n" + known, string(server.KnownHosts(server.HostKeys[0])), knownhosts.HashHostname(server.Name) + hostKey, "other,[127.0.0.?]:*" + hostKey,
		"@cert-authority " + string(server.KnownHosts(server.Authority)),
	} {
		trusting(knownHosts).gives(t, revision)
	}
	if server.Logins() == 0 {
		t.Error("the server's log shows no login")
	}
	sshSource(t, server, key, []byte(known), "").fails(t, v1alpha1.ReasonSecretInvalid, "identity is encrypted")
	sshSource(t, server, other, []byte(known), "").fails(t, v1alpha1.ReasonAuthenticationFailed, "does not accept the key")
	missing := trusting(known)
	missing.Spec.Git.URL += "/it's;missing"
	missing.fails(t, v1alpha1.ReasonRevisionNotFound, "it's;missing' does not appear to be a git repository")
}

func TestCommitsAndTagsNeedATrustedSignature(t *testing.T) {
	t.Parallel()
	for name, sign := range map[string]func(*fetchtest.Repository) []byte{"keys.asc": (*fetchtest.Repository).SignWithPGP, "keys.sshpub": (*fetchtest.Repository).SignWithSSH} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repository := fetchtest.NewRepository(t)
			server := repository.ServeHTTPS()
			unsigned := repository.Commit("unsigned", files{"a": "unsigned"})
			repository.Git("tag", "light")
			repository.Git("tag", "--annotate", "--message=unsigned", "unsigned")
			formerKey := sign(repository)
			former := repository.Commit("by a former key", nil)
			key := sign(repository)
			at := func(mode v1alpha1.VerificationMode, ref string) source {
				return gitSource(t, server, ref).verifiedBy(mode, secret{name: key})
			}
			refused := func(s source, want string) { t.Helper(); s.fails(t, v1alpha1.ReasonVerificationFailed, want) }
			refused(at("", "commit: '"+unsigned+"'"), "is not signed")
			refused(at("", ""), "is not in the Secret of spec.verify")
			gitSource(t, server, "").verifiedBy("", secret{name: []byte(string(key) + "\n" + string(formerKey))}).gives(t, "main@sha1:"+former)
			gitSource(t, server, "").verifiedBy("", secret{"other": key}).fails(t, v1alpha1.ReasonSecretInvalid, "no key whose name ends in")
			gitSource(t, server, "").verifiedBy("", secret{name: []byte(password)}).fails(t, v1alpha1.ReasonSecretInvalid, name)

			signed := repository.Commit("signed", files{"a": "signed"})
			has(t, at("", "").gives(t, "main@sha1:"+signed), "a", "signed")
			repository.Git("tag", "--sign", "--message=signed", "1.0.0")
			repository.Git("tag", "--sign", "--message=signed", "0.9.0", unsigned)
			at(v1alpha1.VerifyTagAndHEAD, "semver: 1.x").gives(t, "1.0.0@sha1:"+signed)
			at(v1alpha1.VerifyTag, "tag: 0.9.0").gives(t, "0.9.0@sha1:"+unsigned)
			refused(at(v1alpha1.VerifyTagAndHEAD, "tag: 0.9.0"), "the commit "+unsigned+" is not signed")
			refused(at(v1alpha1.VerifyTag, "tag: light"), "the tag light is not signed")
			refused(at(v1alpha1.VerifyTag, "tag: unsigned"), "the tag unsigned is not signed")
			refused(at(v1alpha1.VerifyTag, "branch: main"), "needs ref.tag or ref.semver")
			repository.Git("update-ref", "refs/tags/1.1.0", "refs/tags/0.9.0")
			refused(at(v1alpha1.VerifyTag, "semver: 1.x"), "the tag 1.1.0 was signed as the tag 0.9.0")

			// The signature is copied to a commit with other files, and to ones that a lenient parser would encode as the original.
			raw, tree := repository.Git("cat-file", "commit", signed)+"\n", repository.Git("rev-parse", unsigned+"^{tree}")
			for _, edited := range []string{
				strings.Replace(raw, repository.Git("rev-parse", signed+"^{tree}"), tree, 1),
				strings.Replace(raw, "\ngpgsig ", "\ntree "+tree+"\ngpgsig ", 1),
				strings.Replace(raw, "\ngpgsig ", "\nencoding UTF-8\ngpgsig ", 1),
			} {
				file := filepath.Join(t.TempDir(), "commit")
				must(t, os.WriteFile(file, []byte(edited), 0o600))
				repository.Git("update-ref", "refs/heads/main", repository.Git("hash-object", "-w", "--literally", "-t", "commit", file))
				refused(at("", ""), "signature")
			}
		})
	}
}

func TestARevokedPGPKeyIsNotTrusted(t *testing.T) {
	t.Parallel()
	repository := fetchtest.NewRepository(t)
	key, shop := repository.SignWithPGP(), gitSource(t, repository.ServeHTTPS(), "")
	shop.verifiedBy("", secret{"key.asc": key}).gives(t, "main@sha1:"+repository.Commit("signed", files{"a": "a"}))
	shop.verifiedBy("", secret{"key.asc": repository.RevokePGP()}).fails(t, v1alpha1.ReasonVerificationFailed, "revoked")
}
