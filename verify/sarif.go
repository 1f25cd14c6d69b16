package verify

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// The part of SARIF 2.1.0 that is written.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID  string `json:"ruleId"`
		Level   string `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations  [1]sarifLocation `json:"locations"`
		Properties struct {
			Level Level  `json:"level"`
			Token string `json:"token"`
		} `json:"properties"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
		Logical []sarifName `json:"logicalLocations,omitempty"`
	}
	sarifName struct {
		Name string `json:"fullyQualifiedName"`
		Kind string `json:"kind"`
	}
)

// WriteSARIF writes the findings of all the reports as one SARIF 2.1.0 log, for code scanning tools.
func WriteSARIF(w io.Writer, reports ...*Report) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "cil verify", []sarifRule{}
	for _, report := range reports {
		for _, f := range report.Findings {
			run.Results = append(run.Results, f.sarif(report.Path))
			if rule := (sarifRule{f.Code}); !slices.Contains(driver.Rules, rule) {
				driver.Rules = append(driver.Rules, rule)
			}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (f Finding) sarif(path string) sarifResult {
	result := sarifResult{RuleID: f.Code, Level: "error"}
	if f.Level == Unverifiable {
		result.Level = "warning"
	}
	result.Message.Text = f.place() + f.Message
	result.Properties.Level, result.Properties.Token = f.Level, f.Token.String()
	location := &result.Locations[0]
	if f.Source != "" {
		path, location.Physical.Region.StartLine = f.Source, f.Line
	}
	location.Physical.Artifact.URI = fileURI(path)
	switch {
	case f.Method != "":
		location.Logical = []sarifName{{f.Type + "::" + f.Method, "function"}}
	case f.Type != "":
		location.Logical = []sarifName{{f.Type, "type"}}
	}
	return result
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
