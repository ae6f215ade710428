package githost

import (
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/verify"
)

func TestTheAddressFollowsFromTheRepository(t *testing.T) {
	const noRepository = "the repository's URL does not end in OWNER/REPOSITORY"
	for _, c := range []struct {
		provider                  v1alpha1.GitProvider
		repository, address, want string
	}{
		{"github", "https://github.com/acme/shop.git", "", "https://api.github.com/repos/acme/shop/statuses/abc"},
		{"github", "ssh://git@ssh.github.com:443/acme/shop", "", "https://api.github.com/repos/acme/shop/statuses/abc"},
		{"github", "ssh://acme@acme.ghe.com/acme/shop", "", "https://api.acme.ghe.com/repos/acme/shop/statuses/abc"},
		{"github", "https://git.example.com:8443/acme/shop/", "", "https://git.example.com:8443/api/v3/repos/acme/shop/statuses/abc"},
		{"github", "https://git.example.com/acme/shop", "https://api.example.com/", "https://api.example.com/repos/acme/shop/statuses/abc"},
		{"github", "https://git.example.com/acme/a%3Fb", "", "https://git.example.com/api/v3/repos/acme/a%3Fb/statuses/abc"},
		{"gitea", "ssh://git@git.example.com:2222/acme/shop.git", "", "https://git.example.com/api/v1/repos/acme/shop/statuses/abc"},
		{"gitea", "http://example.com/git/acme/shop.git", "", "http://example.com/git/api/v1/repos/acme/shop/statuses/abc"},
		{"gitlab", "https://gitlab.com/acme/team/shop.git", "", "https://gitlab.com/api/v4/projects/acme%2Fteam%2Fshop/statuses/abc"},
		{"gitlab", "ssh://git@altssh.gitlab.com:443/acme/shop.git", "", "https://gitlab.com/api/v4/projects/acme%2Fshop/statuses/abc"},
		{"gitlab", "https://example.com/git/acme/shop.git", "https://example.com/git/api/v4", "https://example.com/git/api/v4/projects/acme%2Fshop/statuses/abc"},
		{"gitlab", "ssh://git@example.com/git/shop.git", "https://example.com/git/api/v4", "https://example.com/git/api/v4/projects/git%2Fshop/statuses/abc"},
		{"github", "https://github.com/shop.git", "", noRepository},
		{"gitea", "https://git.example.com/../../shop.git", "", noRepository},
	} {
		got, err := statusURL(v1alpha1.SourceSpec{Git: &v1alpha1.GitSource{URL: c.repository}, CommitStatus: &v1alpha1.CommitStatus{Provider: c.provider, Address: c.address}}, "abc")
		if err != nil {
			got = err.Error()
		}
		verify.Equal(t, c.repository, got, c.want)
	}
}
