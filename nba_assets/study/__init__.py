"""The classifier study: general-purpose learners on team-level features, on the same folds."""
