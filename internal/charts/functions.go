package charts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway/slipway/internal/content"
)

// announce is the function that is called at the start of every template. Helm's engine has no other way to say where it is.
const announce = "_at"

func (c *child) functions() template.FuncMap {
	return template.FuncMap{
		"lookup": c.lookup,
		announce: c.enter,
		// Sprig's have a random order, which would change a checksum, and so restart pods, at every release.
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, slices.Sorted(maps.Keys(dict))...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(dict)) {
				values = append(values, dict[key])
			}
			return values
		},
	}
}

func (c *child) announceTemplates(chart *helmchart.Chart) {
	announced := make([]*common.File, len(chart.Templates)) // The aliases of a dependency share its files.
	for i, file := range chart.Templates {
		c.lines[path.Join(chart.ChartFullPath(), file.Name)] = 1 + strings.Count(string(file.Data), "\n")
		if announced[i] = file; !strings.HasPrefix(path.Base(file.Name), "_") {
			announced[i] = &common.File{Name: file.Name, Data: append([]byte("{{"+announce+" .}}"), file.Data...)}
		}
	}
	chart.Templates = announced
	for _, dependency := range chart.Dependencies() {
		c.announceTemplates(dependency)
	}
}

// enter notes which file is being rendered. A file that another includes counts as that other.
func (c *child) enter(scope any) (string, error) {
	values, _ := scope.(common.Values)
	about, _ := values["Template"].(common.Values)
	name, _ := about["Name"].(string)
	if c.lines[name] == 0 || name == c.current {
		return "", nil
	}
	c.current = name
	c.startTemplate()
	return "", c.parent.Encode(message{Template: name})
}

func (c *child) lookup(apiVersion, kind, namespace, name string) (map[string]any, error) {
	c.askCluster()
	query := content.Query{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name, MayBeUnserved: slices.Contains(c.OwnKinds, apiVersion+"/"+kind)}
	var reply answer
	if err := c.parent.Encode(message{Query: &query}); err != nil {
		return nil, err
	} else if err := c.parent.Decode(&reply); err != nil {
		return nil, err
	}
	if reply.Failure != "" {
		c.lookupFailure = cmp.Or(reply.Reason, metav1.StatusReason("an error"))
		return nil, errors.New(reply.Failure)
	}
	found := map[string]any{}
	if len(reply.Found) == 0 {
		return found, nil
	}
	// The cluster decides what a kind's name means, so the answer is what counts.
	err := kubejson.Unmarshal(reply.Found, &found)
	answered, _ := found["kind"].(string)
	isSecret := func(kind string) bool { return strings.EqualFold(strings.TrimSuffix(kind, "List"), "Secret") }
	c.hasReadSecret = c.hasReadSecret || isSecret(kind) || isSecret(answered)
	return found, err
}

// conceal returns an error of a template, unless it may quote a secret. Then it keeps only the file, the line
// if the error starts with one that the file has, and the API server's reason for a failed lookup. That error's text names what was looked up.
func (c *child) conceal(err error, file string) error {
	why := "the chart has looked up a Secret that it may quote"
	if c.chart.Sensitive {
		why = "it may quote a value that was encrypted; to see it, run `helm template` with decrypted values"
	} else if !c.hasReadSecret {
		return err
	}
	position := file
	// Only the start of an error is the engine's own text. A template can write the rest.
	if match := regexp.MustCompile(`^(?:execution error at \(|template: )?` + regexp.QuoteMeta(file) + `:(\d+)`).FindStringSubmatch(err.Error()); match != nil {
		if line, _ := strconv.Atoi(match[1]); line <= c.lines[file] {
			position += ":" + match[1]
		}
	} else if match := regexp.MustCompile(`^` + regexp.QuoteMeta(file+renderedSuffix) + `:\d+`).FindString(err.Error()); match != "" {
		position = match
	}
	if c.lookupFailure != "" {
		position += fmt.Sprintf(": a lookup ended with %s", c.lookupFailure)
	}
	return fmt.Errorf("%s: the error is not shown, since %s", position, why)
}
