package project

import (
	"context"
	"fmt"
	"os"

	"overtalk/overlap/suggest"
	"overtalk/store"
)

// largestModel is several times the paper's network on HuBERT's embeddings.
const largestModel = 128 << 20

// SaveModel fits a model to all of a study's labels. It replaces nothing but an earlier model.
func (p *Project) SaveModel(ctx context.Context, study *Study, options suggest.Options, path string) error {
	if _, err := os.Lstat(path); err == nil {
		if _, err := ReadModel(path); err != nil {
			return fmt.Errorf("%s is already there, and is not a model: choose another name", path)
		}
	}
	model, err := suggest.Fit(ctx, study.Features, p.Labels(study), options)
	if err != nil {
		return err
	}
	data, err := model.Marshal()
	if err != nil {
		return err
	}
	if err := store.Replace(path, data); err != nil {
		return fmt.Errorf("cannot save the model as %s: %w", path, store.Cause(err))
	}
	return nil
}

// ReadModel reads what SaveModel wrote.
func ReadModel(path string) (*suggest.Model, error) {
	var data []byte
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() <= largestModel {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the model %s: %w; make one with train --save", path, store.Cause(err))
	}
	model, err := suggest.ParseModel(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// Advise asks a saved model about a study's items, or without one, fits a model to their labels.
func (p *Project) Advise(ctx context.Context, study *Study, saved *suggest.Model, options suggest.Options) *Opinion {
	opinion := &Opinion{study: study}
	if saved != nil {
		opinion.advice, opinion.Err = saved.Advise(study.Features, p.Labels(study))
	} else {
		opinion.advice, opinion.Err = suggest.Advise(ctx, study.Features, p.Labels(study), options)
	}
	return opinion
}
