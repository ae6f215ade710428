package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strconv"
)

// Version is the version of the folder format that this program reads and writes.
const Version = 1

// ErrNoSandbox says that a folder is missing or empty, so a sandbox may be made there.
var ErrNoSandbox = errors.New("there is no sandbox")

// Record is what a sandbox remembers between runs.
type Record struct {
	Version int       `json:"version"`
	Hub     Cluster   `json:"hub"`
	Members []Cluster `json:"members"`
	// Programs maps images to the absolute paths of the programs that run in their place.
	Programs map[string]string `json:"programs,omitempty"`
	// Slipway, if set, is the absolute path of the program that runs in place of the built-in one, until `down`.
	Slipway string `json:"slipway,omitempty"`
	// ReceiverPort is where the hub last took push webhooks; zero before the first start.
	ReceiverPort int `json:"receiverPort,omitempty"`
	// Git is zero before the first start.
	Git Git `json:"git,omitzero"`
}

// ReceiverAddress is the host and port at which the hub takes push webhooks.
func (r Record) ReceiverAddress() string { return loopback(r.ReceiverPort) }

// Git says where the sandbox's repositories are served.
type Git struct {
	Port int `json:"port"`
	// Token is the first part of every repository's path.
	Token string `json:"token"`
}

// Address is the host and port of the Git server.
func (g Git) Address() string { return loopback(g.Port) }

// URL is that of a repository.
func (g Git) URL(name string) string {
	return "http://" + g.Address() + "/" + g.Token + "/" + name + ".git"
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// Cluster is the hub or a member.
type Cluster struct {
	Name string `json:"name"`
	// Labels are those that a member's MemberCluster starts with.
	Labels map[string]string `json:"labels,omitempty"`
	// Port is where the API server last listened; zero before the first start.
	Port int `json:"port,omitempty"`
	// GatewayPort is the same for a member's Gateway.
	GatewayPort int `json:"gatewayPort,omitempty"`
}

// IsHub reports whether the cluster is the hub.
func (c Cluster) IsHub() bool { return c.Name == Hub }

// Address is the host and port of the cluster's API server.
func (c Cluster) Address() string { return loopback(c.Port) }

// Server is the URL of the cluster's API server.
func (c Cluster) Server() string { return "https://" + c.Address() }

// Gateway is the URL of a member's Gateway.
func (c Cluster) Gateway() string { return "http://127.0.0.1:" + strconv.Itoa(c.GatewayPort) }

// NewRecord returns the record of a sandbox that has never run.
func NewRecord(members []Cluster) Record {
	return Record{Version: Version, Hub: Cluster{Name: Hub}, Members: slices.Clone(members)}
}

// Clusters lists the hub, then the members.
func (r Record) Clusters() []Cluster { return append([]Cluster{r.Hub}, r.Members...) }

// Cluster finds the hub or a member by name.
func (r Record) Cluster(name string) (Cluster, bool) {
	for _, c := range r.Clusters() {
		if c.Name == name {
			return c, true
		}
	}
	return Cluster{}, false
}

// Read returns the folder's record. The error is ErrNoSandbox for a missing or
// empty folder; any other error means that the folder must be left alone.
func (f Folder) Read() (Record, error) {
	data, err := os.ReadFile(f.file(recordName))
	if errors.Is(err, fs.ErrNotExist) {
		return Record{}, f.explainMissingRecord()
	}
	if err != nil {
		return Record{}, fmt.Errorf("%s is not a sandbox: %w", f, err)
	}
	record, err := decode(data)
	if err != nil {
		return Record{}, fmt.Errorf("%s: %w", f.file(recordName), err)
	}
	return record, nil
}

func (f Folder) explainMissingRecord() error {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not a sandbox: %w", f, err)
	}
	for _, entry := range entries {
		// An interrupted first start may have left these.
		if name := entry.Name(); name != lockName && name != recordName+nextSuffix {
			return fmt.Errorf("%s is not a sandbox, and not empty: it holds %s but no %s", f, name, recordName)
		}
	}
	return fmt.Errorf("%w in %s", ErrNoSandbox, f)
}

func decode(data []byte) (Record, error) {
	// The version is read alone, because another version may have another shape.
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return Record{}, err
	}
	if head.Version != Version {
		return Record{}, fmt.Errorf("the folder has format version %d, and this program knows only version %d; "+
			"use the slipway-sandbox that made it, or another folder", head.Version, Version)
	}
	var record Record
	if err := json.Unmarshal(data, &record); err != nil {
		return Record{}, err
	}
	if !record.Hub.IsHub() {
		return Record{}, fmt.Errorf("the hub is named %q, not %q", record.Hub.Name, Hub)
	}
	return record, ValidateMembers(record.Members)
}

// Write stores the record, and makes the folders of its clusters.
func (f Folder) Write(record Record) error {
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding the sandbox's record: %w", err)
	}
	if err := WriteFile(f.file(recordName), append(data, '\n')); err != nil {
		return err
	}
	for _, c := range record.Clusters() {
		if err := os.MkdirAll(string(f.ClusterDir(c.Name)), 0o700); err != nil {
			return err
		}
	}
	for _, member := range record.Members {
		if err := os.MkdirAll(f.ClusterDir(member.Name).StaticPods(), 0o700); err != nil {
			return err
		}
	}
	// The folder holds credentials, and is usually inside somebody's checkout.
	return WriteFile(f.file(".gitignore"), []byte("*\n"))
}
