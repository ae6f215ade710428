package plan

import "encoding/json"

// The parts of Konnect's schemas that are sent.

type foreignKey struct {
	ID string `json:"id"`
}

// namedBody is an upstream or a consumer group.
type namedBody struct {
	Name string `json:"name"`
}

type targetBody struct {
	Target string `json:"target"`
	Weight int64  `json:"weight"`
}

type serviceBody struct {
	Name         string `json:"name"`
	Protocol     string `json:"protocol"`
	Host         string `json:"host"`
	Retries      int    `json:"retries"`
	ReadTimeout  int64  `json:"read_timeout"`
	WriteTimeout int64  `json:"write_timeout"`
}

type routeBody struct {
	Name         string     `json:"name"`
	Expression   string     `json:"expression"`
	Priority     int64      `json:"priority"`
	Protocols    []string   `json:"protocols"`
	PreserveHost bool       `json:"preserve_host"`
	StripPath    bool       `json:"strip_path"`
	Service      foreignKey `json:"service,omitzero"`
	// Without buffering, bodies stream as they do through the built-in data plane.
	RequestBuffering  bool `json:"request_buffering"`
	ResponseBuffering bool `json:"response_buffering"`
}

type pluginBody struct {
	Name     string          `json:"name"`
	Enabled  bool            `json:"enabled"`
	Config   json.RawMessage `json:"config,omitempty"`
	Route    foreignKey      `json:"route,omitzero"`
	Service  foreignKey      `json:"service,omitzero"`
	Consumer foreignKey      `json:"consumer,omitzero"`
	Group    foreignKey      `json:"consumer_group,omitzero"`
}

type consumerBody struct {
	Username string `json:"username,omitempty"`
	CustomID string `json:"custom_id,omitempty"`
}

type membershipBody struct {
	Consumer string `json:"consumer"`
}

type credentialBody struct {
	Key      string `json:"key,omitempty"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
	Group    string `json:"group,omitempty"`
}

type certificateBody struct {
	Cert string `json:"cert"`
	Key  string `json:"key"`
}

type sniBody struct {
	Name        string     `json:"name"`
	Certificate foreignKey `json:"certificate"`
}
