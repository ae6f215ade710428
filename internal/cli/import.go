package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/convert"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
)

func (p *program) importCommand() *cobra.Command {
	var paths []string
	folders := checkouts{}
	cmd := &cobra.Command{Use: "import -f PATH...", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		if len(paths) == 0 || slices.Contains(paths, "") {
			return errkind.BadInput.Errorf("name the manifests with -f PATH")
		}
		if err := checkName("tenant", p.tenant, validation.DNS1123LabelMaxLength); err != nil {
			return err
		}
		return p.importFiles(cmd.Context(), paths, folders)
	}}
	cmd.Flags().StringArrayVarP(&paths, "filename", "f", nil, "`PATH` of manifests: a file, a folder (read recursively), or - for standard input; may be repeated")
	cmd.Flags().StringVar(&p.tenant, "tenant", v1alpha1.DefaultTenant, "`NAME` of the tenant that gets the Sources and Placements, and KubeFleet's cluster-scoped envelopes")
	cmd.Flags().Var(folders.flag(), "checkout", "`DIR` with a checkout of the Git repository that Flux or Argo CD reads, or SOURCE=DIR for each of several")
	return cmd
}

func (p *program) importFiles(ctx context.Context, paths []string, folders checkouts) error {
	var encrypted []string
	source, err := interruptibly(ctx, func() (manifest.Source, error) {
		source, err := local.Gather(paths, p.In, func(name string, data []byte) ([]byte, error) {
			if sops.IsEncrypted(name, data) { // The output is plain text, so nothing is decrypted.
				encrypted, data = append(encrypted, name), nil
			}
			return data, nil
		})
		if err != nil && len(encrypted) > 0 {
			err = fmt.Errorf("%w (import skips what is encrypted with SOPS: %s)", err, phrase.Names(encrypted))
		}
		return source, errkind.BadInput.Wrap(err)
	})
	if err != nil {
		return err
	}
	converter, err := convert.New()
	if err != nil {
		return err
	}
	repositories := convert.Checkouts{}
	for name, folder := range folders {
		files, err := local.Folder(folder)
		if err != nil {
			return errkind.BadInput.Wrap(err)
		}
		repositories[name] = convert.Checkout{Files: files, Remotes: local.Remotes(ctx, folder)}
	}
	result, err := converter.Convert(ctx, source.Documents, p.tenant, repositories)
	if err != nil {
		return errkind.BadInput.Wrap(err)
	}
	if _, err := p.Out.Write(result.YAML); err != nil {
		return fmt.Errorf("writing the converted objects: %w", err)
	}

	for _, note := range source.Notes {
		view.Linef(p.ErrOut, "Note: %s", note)
	}
	for _, name := range encrypted {
		view.Linef(p.ErrOut, "%s:1: the file is not carried: it is encrypted with SOPS, and the output would not be; leave it in the repository", name)
	}
	lost := len(encrypted)
	for _, finding := range result.Findings {
		prefix := "Note: "
		if finding.Lost {
			prefix, lost = "", lost+1
		}
		view.Linef(p.ErrOut, "%s%s", prefix, finding.String())
	}
	if lost > 0 {
		return fmt.Errorf("%s could not be carried", phrase.Count(lost, "field"))
	}
	return nil
}
