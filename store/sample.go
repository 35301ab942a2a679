package store

// Sample is a choice of windows to annotate, and how it was made.
type Sample struct {
	Method     string    `json:"method"`
	By         string    `json:"by,omitzero"`
	Seed       uint64    `json:"seed"`
	LengthMS   int64     `json:"length_ms"`
	BudgetMS   int64     `json:"budget_ms"`
	Recordings []Sampled `json:"recordings"`
}

// Sampled is one recording's part of a sample.
type Sampled struct {
	ID       string  `json:"id"` // the same in every sample of the recording; its windows' events have it as their revision
	Name     string  `json:"name"`
	Sound    string  `json:"sound,omitzero"`    // a digest of its audio
	Revision string  `json:"revision,omitzero"` // of its transcript
	LengthMS int64   `json:"length_ms"`
	StartsMS []int64 `json:"starts_ms"`
}
