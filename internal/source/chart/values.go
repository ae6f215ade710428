package chart

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/tree"
)

// Flag is one of Helm's flags that set a value.
type Flag string

// The flags.
const (
	SetJSON    Flag = "set-json"
	Set        Flag = "set"
	SetString  Flag = "set-string"
	SetFile    Flag = "set-file"
	SetLiteral Flag = "set-literal"
)

// Flags are in Helm's order, in which a later one wins.
func Flags() []Flag { return []Flag{SetJSON, Set, SetString, SetFile, SetLiteral} }

// Assignments has the arguments of each flag.
type Assignments map[Flag][]string

// Values merges a user's values. It reads each file once, since it may be standard input. Its errors are not Helm's, which quote values.
type Values struct {
	from    fs.FS
	decrypt manifest.Filter
	read    map[string]valuesFile
	// usesDecrypted is set once the current merge has used a file that was encrypted.
	usesDecrypted bool
}

type valuesFile struct {
	data        []byte
	isDecrypted bool
}

// NewValues makes Values that read files from a file system.
func NewValues(from fs.FS, decrypt manifest.Filter) *Values {
	return &Values{from: from, decrypt: decrypt, read: map[string]valuesFile{}}
}

// MergeInto gives a chart its values. A later file wins, and the assignments go over the files.
func (v *Values) MergeInto(chart *content.Chart, files []string, assignments ...Assignments) (err error) {
	v.usesDecrypted = false
	merged := map[string]any{}
	for _, name := range files {
		values, err := v.readValues(name)
		if err != nil {
			return err
		}
		merged = loader.MergeMaps(merged, values)
	}
	for _, given := range assignments {
		for _, flag := range Flags() {
			for i, assignment := range given[flag] {
				if merged, err = v.assign(merged, flag, assignment); err != nil {
					return fmt.Errorf("--%s number %d %w", flag, i+1, err)
				}
			}
		}
	}
	chart.Sensitive = chart.Sensitive || v.usesDecrypted
	chart.Values, err = content.EncodeValues(merged)
	return err
}

func (v *Values) readOnce(name string, read func(fs.FS, string) ([]byte, error)) ([]byte, error) {
	file, isRead := v.read[name]
	if !isRead {
		stored, err := read(v.from, name)
		if err == nil {
			file.data, err = v.decrypt.Apply(name, stored)
		}
		if err != nil {
			return nil, err
		}
		file.isDecrypted = !bytes.Equal(file.data, stored)
		v.read[name] = file
	}
	v.usesDecrypted = v.usesDecrypted || file.isDecrypted
	return file.data, nil
}

func (v *Values) readValues(name string) (map[string]any, error) {
	text, err := v.readOnce(name, manifest.ReadText)
	if err = cmp.Or(err, manifest.CheckSize(name, text)); err != nil {
		return nil, err
	}
	values, err := loader.LoadValues(bytes.NewReader(text))
	if err != nil {
		return nil, cmp.Or(manifest.CheckSyntax(name, text), fmt.Errorf("%s: values must be a mapping", name))
	}
	if manifest.IsSOPS(values) {
		return nil, fmt.Errorf("%s %s", name, manifest.SOPSRefusal)
	}
	return values, nil
}

// maxFileValue is the most that --set-file reads. No object could hold more.
const maxFileValue = 1 << 20

func readValue(from fs.FS, name string) ([]byte, error) {
	data, err := tree.Read(from, name, maxFileValue)
	switch {
	case err != nil:
		return nil, tree.PathError(name, err)
	case len(data) > maxFileValue:
		return nil, fmt.Errorf("%s: it has more than %d MiB", name, maxFileValue>>20)
	case !utf8.Valid(data): // Values are stored as JSON, which would replace such bytes.
		return nil, fmt.Errorf("%s: it is not UTF-8 text; encode it as base64, or put it in the chart", name)
	}
	return data, nil
}

func (v *Values) assign(values map[string]any, flag Flag, assignment string) (_ map[string]any, err error) {
	var errFile error
	switch flag {
	case SetJSON:
		var object map[string]any
		if !strings.HasPrefix(strings.TrimSpace(assignment), "{") {
			err = strvals.ParseJSON(assignment, values)
		} else if err = json.Unmarshal([]byte(assignment), &object); err == nil {
			values = loader.MergeMaps(values, object)
		}
		if err != nil {
			return nil, errors.New("is neither KEY=JSON nor a JSON object, or its key does not fit the other values")
		}
	case Set:
		err = strvals.ParseInto(assignment, values)
	case SetString:
		err = strvals.ParseIntoString(assignment, values)
	case SetFile:
		err = strvals.ParseIntoFile(assignment, values, func(name []rune) (any, error) {
			data, err := v.readOnce(string(name), readValue)
			errFile = cmp.Or(errFile, err)
			return string(data), err
		})
	case SetLiteral:
		err = strvals.ParseLiteralInto(assignment, values)
	}
	if errFile != nil {
		return nil, fmt.Errorf("cannot use %w", errFile)
	} else if err != nil {
		return nil, errors.New(`is not KEY=VALUE, or its key does not fit the other values; a comma in a value is written \,`)
	}
	return values, nil
}

// variantAssignment is VARIANT=KEY=VALUE, also after a comma. It does not match a value that ends in base64's padding.
var variantAssignment = regexp.MustCompile(`(?:^|[^\\],)([a-z0-9][-a-z0-9]*)=[\w.][\w.\\/\[\]-]*=[^=]`)

// CheckUsed refuses an assignment that looks as if it were for a variant. To Helm it sets
// the value VARIANT, which would silently do nothing unless the chart has a use for that.
func (a Assignments) CheckUsed(chart content.Chart) error {
	for _, flag := range Flags() {
		for _, assignment := range a[flag] {
			if flag == SetJSON || flag == SetLiteral { // Their values have commas of their own.
				assignment, _, _ = strings.Cut(assignment, ",")
			}
			for _, match := range variantAssignment.FindAllStringSubmatch(assignment, -1) {
				if !uses(chart, match[1]) {
					return fmt.Errorf("--%s would set the value %s, which the chart does not have; for a variant of that name, declare it in the Placement's spec.variants, and start the argument with %[2]s=", flag, match[1])
				}
			}
		}
	}
	return nil
}

func uses(chart content.Chart, key string) bool {
	byDefault, mention := regexp.MustCompile(`(?m)(^|[{,] *)["']?`+key+`["']? *:`), regexp.MustCompile(`Values\.`+key+`\b|Values "`+key+`"`)
	return slices.ContainsFunc(chart.Files, func(file content.File) bool {
		return file.Name == "values.yaml" && byDefault.Match(file.Data) || strings.HasPrefix(file.Name, "templates/") && mention.Match(file.Data)
	})
}
