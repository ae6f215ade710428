package cloud

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const provisioner = "sandbox.slipway.dev"

// DefaultStorageClass returns the class that a member starts with. It binds at
// once, so that a claim is healthy before any pod uses it.
func DefaultStorageClass() *storagev1.StorageClass {
	return &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name:        "standard",
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner: provisioner,
	}
}

// provision makes a volume for a claim that Kubernetes' binder has handed to a
// provisioner, whichever that is: classes written for a real cloud work too.
func (c cloud) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.Annotations[volume.AnnStorageProvisioner] == "" || claim.Spec.VolumeName != "" || claim.DeletionTimestamp != nil {
		return nil
	}
	var class storagev1.StorageClass
	if err := c.client.Get(ctx, client.ObjectKey{Name: volume.GetPersistentVolumeClaimClass(claim)}, &class); err != nil {
		return fmt.Errorf("reading the claim's class: %w", err)
	}
	wanted := volumeFor(claim, &class)
	err := c.client.Get(ctx, client.ObjectKeyFromObject(wanted), &corev1.PersistentVolume{})
	if apierrors.IsNotFound(err) {
		err = client.IgnoreAlreadyExists(c.client.Create(ctx, wanted))
	}
	if err != nil {
		return fmt.Errorf("making the claim's volume: %w", err)
	}
	return nil
}

func volumeFor(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass) *corev1.PersistentVolume {
	name := "pvc-" + string(claim.UID)
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{volume.AnnDynamicallyProvisioned: provisioner}},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef: &corev1.ObjectReference{
				APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID,
			},
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes:                   claim.Spec.AccessModes,
			VolumeMode:                    claim.Spec.VolumeMode,
			VolumeAttributesClassName:     claim.Spec.VolumeAttributesClassName,
			StorageClassName:              class.Name,
			PersistentVolumeReclaimPolicy: *class.ReclaimPolicy,
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: provisioner, VolumeHandle: name},
			},
		},
	}
}

// reclaim deletes a volume that has lost its claim, if its policy says so.
func (c cloud) reclaim(ctx context.Context, pv *corev1.PersistentVolume) error {
	// The binder, which has no plugins, marks a volume that a user made as Failed.
	released := pv.Status.Phase == corev1.VolumeReleased || pv.Status.Phase == corev1.VolumeFailed
	if !released || pv.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete || pv.DeletionTimestamp != nil {
		return nil
	}
	err := c.client.Delete(ctx, pv, client.Preconditions{UID: &pv.UID, ResourceVersion: &pv.ResourceVersion})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the released volume: %w", err)
	}
	return nil
}
