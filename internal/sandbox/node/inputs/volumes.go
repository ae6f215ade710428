package inputs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// fillVolume writes the files of a volume that API objects define. Any other
// kind is a folder that starts empty: nothing of this machine is mounted.
func (p Pod) fillVolume(ctx context.Context, dir *os.Root, name string) error {
	i := slices.IndexFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name })
	if i < 0 {
		return errors.New("the pod has no such volume")
	}
	if err := dir.MkdirAll(volumeDir(name), private); err != nil {
		return err
	}
	projections, defaultMode := projectionsOf(p.Spec.Volumes[i].VolumeSource)
	for _, projection := range projections {
		files, err := p.project(ctx, projection, defaultMode)
		if err != nil {
			return err
		}
		for _, f := range files {
			if err := f.write(dir, volumeDir(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// projectionsOf gives every kind of volume in the form of a projected one.
func projectionsOf(v corev1.VolumeSource) (_ []corev1.VolumeProjection, defaultMode *int32) {
	switch {
	case v.ConfigMap != nil:
		return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: v.ConfigMap.LocalObjectReference, Items: v.ConfigMap.Items, Optional: v.ConfigMap.Optional,
		}}}, v.ConfigMap.DefaultMode
	case v.Secret != nil:
		return []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: v.Secret.SecretName}, Items: v.Secret.Items, Optional: v.Secret.Optional,
		}}}, v.Secret.DefaultMode
	case v.DownwardAPI != nil:
		return []corev1.VolumeProjection{{DownwardAPI: &corev1.DownwardAPIProjection{Items: v.DownwardAPI.Items}}}, v.DownwardAPI.DefaultMode
	case v.Projected != nil && !slices.ContainsFunc(v.Projected.Sources, isToken):
		return v.Projected.Sources, v.Projected.DefaultMode
	default:
		return nil, nil
	}
}

// isToken marks the volume that admission adds to every pod. A process gets no credential.
func isToken(projection corev1.VolumeProjection) bool { return projection.ServiceAccountToken != nil }

func (p Pod) project(ctx context.Context, projection corev1.VolumeProjection, defaultMode *int32) ([]file, error) {
	switch {
	case projection.ConfigMap != nil:
		s, err := p.configMap(ctx, projection.ConfigMap.Name, projection.ConfigMap.Optional)
		if err != nil {
			return nil, err
		}
		return s.files(projection.ConfigMap.Items, defaultMode)
	case projection.Secret != nil:
		s, err := p.secret(ctx, projection.Secret.Name, projection.Secret.Optional)
		if err != nil {
			return nil, err
		}
		return s.files(projection.Secret.Items, defaultMode)
	case projection.DownwardAPI != nil:
		var files []file
		for _, item := range projection.DownwardAPI.Items {
			value, err := p.downward("", item.FieldRef, item.ResourceFieldRef)
			if err != nil {
				return nil, err
			}
			files = append(files, file{path: item.Path, data: []byte(value), mode: modeOf(item.Mode, defaultMode)})
		}
		return files, nil
	default:
		return nil, errors.New("the sandbox projects only configMap, secret and downwardAPI")
	}
}

// files returns the chosen keys, or with no choice all of them.
func (s source) files(items []corev1.KeyToPath, defaultMode *int32) ([]file, error) {
	if len(items) == 0 {
		for _, key := range slices.Sorted(maps.Keys(s.data)) {
			items = append(items, corev1.KeyToPath{Key: key, Path: key})
		}
	}
	var files []file
	for _, item := range items {
		data, found, err := s.lookup(item.Key)
		if err != nil {
			return nil, err
		}
		if found {
			files = append(files, file{path: item.Path, data: data, mode: modeOf(item.Mode, defaultMode)})
		}
	}
	return files, nil
}

func modeOf(own, volumes *int32) fs.FileMode {
	return fs.FileMode(*cmp.Or(own, volumes, new(corev1.ConfigMapVolumeSourceDefaultMode))).Perm()
}
