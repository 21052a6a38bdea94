"""The teaching page and its server. A `Feed` gives the frames, and a `Pupil` takes the samples."""
