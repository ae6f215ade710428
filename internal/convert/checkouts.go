package convert

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/source/sourceignore"
	filetree "github.com/slipway/slipway/internal/source/tree"
)

// Checkout is a copy of a repository. Flux and Argo CD look at a folder to decide how to build it, and a Placement must say so.
type Checkout struct {
	// Files includes those that a Source ignores.
	Files fs.FS
	// Remotes are the URLs of its Git remotes, if it has any.
	Remotes []string
}

// Checkouts are by the names of their Sources. The one under "" is of one Git repository, which Convert finds out.
type Checkouts map[v1alpha1.SourceName]Checkout

// repository is what an object reads a folder of. Its url is empty if the input lacks it.
type repository struct {
	source, url, ignore string
	isGit               bool
}

var aroundLocation = regexp.MustCompile(`^\w+://(?:[^/]*@)?([^/:]*)(?::\d+)?(.*?)(?:\.git)?/*$`)

// locationOf is the same for a repository's SSH and HTTPS URLs.
func locationOf(url string) string {
	return strings.ToLower(aroundLocation.ReplaceAllString(scpLike.ReplaceAllString(url, "ssh://$1/$2"), "$1$2"))
}

func (r repository) is(other repository) bool {
	if r.url == "" || other.url == "" {
		return r.source == other.source
	}
	return locationOf(r.url) == locationOf(other.url)
}

func (c Checkout) hasRemote(r repository) bool {
	return slices.ContainsFunc(c.Remotes, func(url string) bool { return locationOf(url) == locationOf(r.url) })
}

// candidate is a repository that the unnamed checkout may be of.
type candidate struct {
	repository
	// folders counts those of its folders that the checkout has.
	folders int
}

// checkout returns a repository's files as its Source will have them, or nil. wanted is the path that at is about to read,
// and may have parameters. Until in.unnamed is known, it only collects the candidates.
func (in *input) checkout(at *field, r repository, wanted string) filetree.FS {
	if r.source == "" {
		return nil
	}
	in.read[r.source] = true
	found, isNamed := in.checkouts[v1alpha1.SourceName(r.source)]
	switch unnamed, hasUnnamed := in.checkouts[""]; {
	case isNamed:
	case !hasUnnamed || !r.isGit:
		return nil
	case in.unnamed == nil:
		in.addCandidate(r, unnamed.Files, wanted)
		return nil
	case !in.unnamed.is(r):
		in.noteOnce(at, "the folders of the Source %s were not read, since the checkout is taken for the repository of %s; add --checkout %[1]s=DIR", r.source, in.unnamed.source)
		return nil
	default:
		found, in.unnamed.url = unnamed, cmp.Or(in.unnamed.url, r.url)
		if r.url != "" && len(found.Remotes) > 0 && !found.hasRemote(r) {
			in.noteOnce(at, "the checkout is taken for the repository of the Source %s, though none of its remotes has that URL", in.unnamed.source)
		}
	}
	return filetree.Of(sourceignore.Apply(found.Files, r.ignore+"\n/.git"))
}

func (in *input) addCandidate(r repository, files fs.FS, wanted string) {
	i := slices.IndexFunc(in.candidates, func(known candidate) bool { return known.is(r) })
	if i < 0 {
		i, in.candidates = len(in.candidates), append(in.candidates, candidate{repository: r})
	}
	if found, _ := fs.Glob(files, parameter.ReplaceAllString(wanted, "*")); len(found) > 0 && wanted != "." { // A bad pattern matches nothing.
		in.candidates[i].folders++
	}
}

// likeliest chooses the candidate that is a remote of the unnamed checkout, or else the first of those that it has most folders of.
func (in *input) likeliest() *repository {
	for _, c := range in.candidates {
		if in.checkouts[""].hasRemote(c.repository) {
			return &c.repository
		}
	}
	return new(slices.MaxFunc(in.candidates, func(a, b candidate) int { return cmp.Compare(a.folders, b.folders) }).repository)
}

// refuseUnusedCheckouts fails if a checkout has a name that nothing asked for.
func (in *input) refuseUnusedCheckouts() error {
	for _, name := range slices.Sorted(maps.Keys(in.checkouts)) {
		if name != "" && !in.read[string(name)] {
			return fmt.Errorf("--checkout names %s, and import reads no files of such a Source; it reads those of %s", name, cmp.Or(phrase.Names(slices.Sorted(maps.Keys(in.read))), "none"))
		}
	}
	return nil
}

// fluxCheckout is checkout for a sourceRef.
func (in *input) fluxCheckout(at, reference *field, folder string) filetree.FS {
	kind := reference.get("kind").text()
	r := repository{source: reference.get("name").text(), isGit: kind == "GitRepository"}
	if found := in.referredBy(reference, fluxSourceGroup, kind); found != nil {
		r.source, _ = in.nameFor("Source", found.name, found.describe())
		r.url, r.ignore = found.get("spec", "url").text(), found.get("spec", "ignore").text()
	}
	return in.checkout(at, r, folder)
}

// argoCheckout is checkout for one of an Application's sources.
func (a *application) argoCheckout(source *field, wanted string) filetree.FS {
	if a.isPackagedChart(source) {
		return nil
	}
	url := a.constant(source.get("repoURL"))
	return a.checkout(source.get("repoURL"), repository{source: a.sourceOf(source), url: url, isGit: !strings.HasPrefix(url, "oci://")}, wanted)
}
