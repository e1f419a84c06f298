"""One reader for each upstream layout. All give the same frames, under the source's own ids."""
