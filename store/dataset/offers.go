package dataset

// ClipsOptional reports whether the layout can be written as a table alone.
func (o Options) ClipsOptional() bool { return o.layout().clipsOptional }
